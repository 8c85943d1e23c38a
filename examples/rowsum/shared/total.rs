//! The host's reference for a sum, and the rule that says whether the device agrees with it.

use bytemuck::Pod;

/// A type in which the device sums.
pub trait Sum: Pod {
    /// A running total that is far more accurate than the device has to be.
    type Total: Copy + Default;

    fn add_to(self, total: &mut Self::Total);
    fn nearest(total: &Self::Total) -> Self;
    fn agrees_with(self, total: &Self::Total) -> bool;
    /// One step of the plain loop.
    fn plus(self, other: Self) -> Self;
}

/// Integer sums wrap, as NumPy's do, and must be exact.
impl Sum for i64 {
    type Total = i64;

    fn add_to(self, total: &mut i64) {
        *total = total.wrapping_add(self);
    }

    fn nearest(total: &i64) -> i64 {
        *total
    }

    fn agrees_with(self, total: &i64) -> bool {
        self == *total
    }

    fn plus(self, other: i64) -> i64 {
        self.wrapping_add(other)
    }
}

macro_rules! float_sum {
    ($float:ty, $tolerance:literal) => {
        impl Sum for $float {
            type Total = FloatTotal;

            fn add_to(self, total: &mut FloatTotal) {
                total.add(self as f64);
            }

            fn nearest(total: &FloatTotal) -> Self {
                total.value() as Self
            }

            fn agrees_with(self, total: &FloatTotal) -> bool {
                total.admits(self as f64, $tolerance, Self::MAX as f64)
            }

            fn plus(self, other: Self) -> Self {
                self + other
            }
        }
    };
}

float_sum!(f32, 1e-6);
float_sum!(f64, 1e-13);

/// A sum in `f64` that carries its own rounding error and cannot overflow.
#[derive(Clone, Copy)]
pub struct FloatTotal {
    sum: f64,
    error: f64,
    /// The sum of the absolute values, on which the tolerance rests.
    magnitude: f64,
    /// What the three above have been multiplied by.
    scale: f64,
    /// The sum of the NaNs and infinities alone.
    special: f64,
}

impl Default for FloatTotal {
    fn default() -> Self {
        Self {
            sum: 0.0,
            error: 0.0,
            magnitude: 0.0,
            scale: 1.0,
            special: 0.0,
        }
    }
}

impl FloatTotal {
    /// No `usize` counts enough terms below this to reach infinity.
    const LARGE: f64 = 1e288;
    /// A power of two, so exact, that takes every finite number below `LARGE`.
    const SHRINK: f64 = 1.0 / (1_u128 << 70) as f64;

    fn add(&mut self, term: f64) {
        let ordinary = term < Self::LARGE && term > -Self::LARGE;
        if !ordinary {
            if !term.is_finite() {
                self.special += term;
                return;
            }
            if self.scale == 1.0 {
                for part in [
                    &mut self.sum,
                    &mut self.error,
                    &mut self.magnitude,
                    &mut self.scale,
                ] {
                    *part *= Self::SHRINK;
                }
            }
        }
        // Knuth's two-sum recovers exactly what the addition rounds away.
        let term = term * self.scale;
        let sum = self.sum + term;
        let added = sum - self.sum;
        self.error += (self.sum - (sum - added)) + (term - added);
        self.sum = sum;
        self.magnitude += term.abs();
    }

    fn value(&self) -> f64 {
        if self.special == 0.0 {
            (self.sum + self.error) / self.scale
        } else {
            self.special
        }
    }

    /// Whether some order of additions can give `got`, in a type that overflows beyond `max`.
    fn admits(&self, got: f64, tolerance: f64, max: f64) -> bool {
        let slack = tolerance * self.magnitude;
        // An infinity comes from the input, or from the terms of one sign together.
        let reaches = |sign: f64| {
            let one_sign = (self.magnitude + sign * self.sum) / 2.0;
            self.special == sign * f64::INFINITY || one_sign + slack >= max * self.scale
        };
        if got.is_nan() {
            self.special.is_nan() || (reaches(1.0) && reaches(-1.0))
        } else if self.special != 0.0 {
            got == self.special
        } else if got.is_infinite() {
            reaches(got.signum())
        } else {
            (got * self.scale - self.sum - self.error).abs() <= slack
        }
    }
}
