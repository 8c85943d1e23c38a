//! The host's reference for a sum, and the rule that says whether the device agrees with it.

use serde_json::Value;
use std::{fmt::Debug, num::Wrapping, ops::AddAssign};

pub trait Sum: hip_kernels::Summable<Sum = Self> + PartialEq + Debug + Into<Value> {
    const INFINITIES: &[Self] = &[];
    /// The total of a plain loop, and one that is far more accurate than the device has to be.
    type Plain: Copy + Default + AddAssign<Self>;
    type Total: Copy + Default + AddAssign<Self> + AddAssign;
    /// The number nearest to `total`, and whether this sum is as near as hip-kernels promises.
    fn judge(self, total: Self::Total) -> (Self, bool);
}

impl Sum for i64 {
    type Plain = Wrapping<i64>;
    type Total = Wrapping<i64>;
    fn judge(self, total: Wrapping<i64>) -> (Self, bool) {
        (total.0, self == total.0)
    }
}

macro_rules! float_sums {
    ($($float:ty: $tolerance:literal),*) => {$(
        impl Sum for $float {
            const INFINITIES: &[Self] = &[Self::INFINITY, Self::NEG_INFINITY];
            type Plain = Self;
            type Total = Total;
            fn judge(self, Total(small, huge): Total) -> (Self, bool) {
                let scale = if huge[2] == 0.0 { 1.0 } else { SHRINK };
                let [sum, error, size] = add(huge, small.map(|part| part * scale));
                let (got, slack) = (f64::from(self) * scale, $tolerance * size);
                let total = (sum + error) / scale;
                let overflows = got.signum() * sum + slack >= f64::from(Self::MAX) * scale;
                let near = (got - sum - error).abs() <= slack || got.is_infinite() && overflows;
                let same = got == sum || got.is_nan() && sum.is_nan();
                if sum.is_finite() { (total as Self, near) } else { (sum as Self, same) }
            }
        }
    )*};
}
float_sums!(f32: 1e-6, f64: 1e-13);

/// The sum, its rounding error and Σ|x|: of the ordinary terms, and of huge ones times `SHRINK`.
#[derive(Clone, Copy, Default)]
pub struct Total([f64; 3], [f64; 3]);
const SHRINK: f64 = 1.0 / (1_u128 << 70) as f64;

/// Knuth's two-sum recovers exactly what an addition rounds away.
fn add([a, a_error, a_size]: [f64; 3], [b, b_error, b_size]: [f64; 3]) -> [f64; 3] {
    let (sum, added) = (a + b, (a + b) - a);
    [sum, a_error + (b_error + (a - (sum - added)) + (b - added)), a_size + b_size]
}

impl<F: Into<f64>> AddAssign<F> for Total {
    fn add_assign(&mut self, term: F) {
        match term.into() {
            x @ -1e288..1e288 => self.0 = add(self.0, [x, -0.0, x.abs()]),
            x => self.1 = add(self.1, [x * SHRINK, -0.0, x.abs() * SHRINK]),
        }
    }
}

impl AddAssign for Total {
    fn add_assign(&mut self, part: Self) {
        *self = Self(add(self.0, part.0), add(self.1, part.1));
    }
}
