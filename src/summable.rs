//! The element types.

use hip_rt::half::{bf16, f16};
use hip_rt::{DeviceSlice, Pod, Result};

use crate::elementwise;
use crate::reduction::Reduced;

/// An element type that the kernels are compiled for.
///
/// | Element | [`Sum`](Self::Sum) | [`Real`](Self::Real) |
/// | --- | --- | --- |
/// | `f32`, [`f16`](struct@f16), [`bf16`] | `f32` | `f32` |
/// | `f64` | `f64` | `f64` |
/// | `i32`, `i64` | `i64` | `f64` |
pub trait Summable: Compiled + Reduced {
    /// The type of a sum of elements.
    type Sum: Summable;
    /// The type of their mean, variance and norm.
    type Real: Summable;
}

/// Seals [`Summable`], and carries generic callers to the instances of the kernels.
pub trait Compiled: Pod {
    fn fill(out: &mut DeviceSlice<Self>, value: Self) -> Result<()>;
    fn fill_uniform(out: &mut DeviceSlice<Self>, seed: u64, first_index: u64) -> Result<()>;
    fn add(a: &DeviceSlice<Self>, b: &DeviceSlice<Self>, out: &mut DeviceSlice<Self>)
    -> Result<()>;
}

macro_rules! summable {
    ($($element:ty => $sum:ty, $real:ty;)*) => {$(
        impl Summable for $element {
            type Sum = $sum;
            type Real = $real;
        }

        impl Compiled for $element {
            #[track_caller]
            fn fill(out: &mut DeviceSlice<Self>, value: Self) -> Result<()> {
                elementwise::launch_fill(out, value)
            }

            #[track_caller]
            fn fill_uniform(out: &mut DeviceSlice<Self>, seed: u64, first: u64) -> Result<()> {
                elementwise::launch_fill_uniform(out, seed, first)
            }

            #[track_caller]
            fn add(
                a: &DeviceSlice<Self>,
                b: &DeviceSlice<Self>,
                out: &mut DeviceSlice<Self>,
            ) -> Result<()> {
                elementwise::launch_add(a, b, out)
            }
        }
    )*};
}

summable! {
    f32 => f32, f32;
    f64 => f64, f64;
    i32 => i64, f64;
    i64 => i64, f64;
    f16 => f32, f32;
    bf16 => f32, f32;
}
