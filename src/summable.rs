//! The element types.

use hip_rt::half::{bf16, f16};

use crate::kernels::Compiled;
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

macro_rules! summable {
    ($($element:ty => $sum:ty, $real:ty;)*) => {$(
        impl Summable for $element {
            type Sum = $sum;
            type Real = $real;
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
