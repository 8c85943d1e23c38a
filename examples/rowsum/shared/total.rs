//! The host's reference for a sum, and the rule that says whether the device agrees with it.

use bytemuck::Pod;

/// A type in which the device sums.
pub trait Sum: Pod {
    /// A running total that is far more accurate than the device has to be.
    type Total: Copy + Default;

    fn add_to(self, total: &mut Self::Total);
    fn merge(part: &Self::Total, total: &mut Self::Total);
    fn is_infinite(self) -> bool;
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

    fn merge(part: &i64, total: &mut i64) {
        part.add_to(total);
    }

    fn is_infinite(self) -> bool {
        false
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

            fn merge(part: &FloatTotal, total: &mut FloatTotal) {
                total.merge(part);
            }

            fn is_infinite(self) -> bool {
                <$float>::is_infinite(self)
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
        Self { sum: 0.0, error: 0.0, magnitude: 0.0, scale: 1.0, special: 0.0 }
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
            self.rescale(Self::SHRINK);
        }
        let term = term * self.scale;
        self.add_scaled(term, term.abs());
    }

    fn merge(&mut self, part: &Self) {
        let mut part = *part;
        self.rescale(self.scale.min(part.scale));
        part.rescale(self.scale);
        self.add_scaled(part.sum, part.magnitude);
        self.error += part.error;
        self.special += part.special;
    }

    fn add_scaled(&mut self, term: f64, magnitude: f64) {
        // Knuth's two-sum recovers exactly what the addition rounds away.
        let sum = self.sum + term;
        let added = sum - self.sum;
        self.error += (self.sum - (sum - added)) + (term - added);
        self.sum = sum;
        self.magnitude += magnitude;
    }

    fn rescale(&mut self, scale: f64) {
        let factor = scale / self.scale;
        for part in [&mut self.sum, &mut self.error, &mut self.magnitude, &mut self.scale] {
            *part *= factor;
        }
    }

    fn value(&self) -> f64 {
        if self.special == 0.0 { (self.sum + self.error) / self.scale } else { self.special }
    }

    /// Whether `got` is as good as hip-kernels promises, in a type whose largest number is `max`.
    fn admits(&self, got: f64, tolerance: f64, max: f64) -> bool {
        let slack = tolerance * self.magnitude;
        if self.special != 0.0 {
            got == self.special || (got.is_nan() && self.special.is_nan())
        } else if got.is_infinite() {
            got.signum() * self.sum + slack >= max * self.scale
        } else {
            (got * self.scale - self.sum - self.error).abs() <= slack
        }
    }
}
