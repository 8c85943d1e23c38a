//! Judges a floating-point sum with no rounding of its own.

/// Enough 32-bit digits for any double, and room for carries.
const DIGITS: usize = 67;

/// A multiple of 2^-1074, least digit first. Digits grow freely until `carry`.
#[derive(Clone, Copy)]
struct Fixed([i128; DIGITS]);

impl Fixed {
    const ZERO: Self = Self([0; DIGITS]);

    fn add(&mut self, x: f64) {
        let (exponent, fraction) = ((x.to_bits() >> 52) & 0x7ff, x.to_bits() & ((1 << 52) - 1));
        let whole = i128::from(fraction) | (i128::from(exponent > 0) << 52);
        let shift = exponent.saturating_sub(1) as usize;
        self.0[shift / 32] += (if x < 0.0 { -whole } else { whole }) << (shift % 32);
    }

    fn carry(mut self) -> Self {
        for i in 1..DIGITS {
            self.0[i] += self.0[i - 1] >> 32;
            self.0[i - 1] &= 0xffff_ffff;
        }
        self
    }

    /// Whether `self` × `factor` <= `bound`, for carried numbers.
    fn times_is_at_most(&self, factor: i128, bound: &Self) -> bool {
        let room = |i: usize| bound.0[i] - self.0[i] * factor;
        (0..DIGITS).fold(0, |carry, i| (carry + room(i)) >> 32) >= 0
    }
}

/// Whether `sum` is what the crate promises for `terms`: within 10^-`digits` × Σ|x|, in a type
/// whose largest number is `largest`.
pub fn is_sum(terms: impl Iterator<Item = f64>, sum: f64, largest: f64, digits: u32) -> bool {
    let (mut error, mut magnitude, mut special) = (Fixed::ZERO, Fixed::ZERO, 0.0);
    for term in terms {
        if term.is_finite() {
            error.add(term);
            magnitude.add(term.abs());
        } else {
            special += term;
        }
    }
    if special.is_nan() || sum.is_nan() {
        return special.is_nan() && sum.is_nan();
    }
    if special.is_infinite() {
        return sum == special;
    }
    error.add(-sum.clamp(-largest, largest));
    let (error, magnitude, scale) = (error.carry(), magnitude.carry(), 10_i128.pow(digits));
    // An infinity stands for anything from the largest number on.
    (sum == f64::INFINITY || error.times_is_at_most(scale, &magnitude))
        && (sum == f64::NEG_INFINITY || error.times_is_at_most(-scale, &magnitude))
}

#[test]
fn the_judge_draws_its_line_at_the_bound() {
    const MAX: f64 = f64::MAX;
    let judge = |terms: &[f64], sum| is_sum(terms.iter().copied(), sum, MAX, 6);
    for (sum, right) in [(0.0, true), (2.0, true), (-2.0, true), (2.001, false), (-2.001, false)] {
        assert_eq!(judge(&[1e6, -1e6], sum), right, "{sum}");
    }
    assert!(judge(&[MAX, MAX, -MAX], MAX) && !judge(&[MAX, -MAX], f64::INFINITY));
    assert!(judge(&[-MAX, -MAX], f64::NEG_INFINITY) && !judge(&[-MAX, -MAX], -MAX));
    assert!(judge(&[5e-324, 5e-324], 1e-323) && !judge(&[5e-324], 0.0));
    assert!(!judge(&[f64::INFINITY, 1.0], f64::NAN) && !judge(&[f64::NAN], 0.0));
}
