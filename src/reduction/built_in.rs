//! Finds the built-in reductions of each element type.

use hip_rt::half::{bf16, f16};

use super::Reduction;
use crate::{Summable, linked_reduction};

/// The types whose sums can also be divided into means: the floats.
#[doc(hidden)]
pub trait Fractional: Summable {}

impl Fractional for f32 {}
impl Fractional for f64 {}
impl Fractional for f16 {}
impl Fractional for bf16 {}

/// Carries generic callers to the reductions of one type. Each takes that type, and `products`
/// takes two of it.
///
/// The methods are unsafe, since the exported macros trust any reduction that they are given: the
/// caller must use it for these types only.
pub trait Reduced {
    /// Gives a sum as a `Summable::Sum`.
    unsafe fn sums() -> &'static Reduction;
    /// Gives an extreme as the type itself, and its index as an `i64`.
    #[cfg(feature = "extremes")]
    unsafe fn extremes() -> &'static Reduction;
    /// Gives a variance as a `Summable::Real`.
    #[cfg(feature = "statistics")]
    unsafe fn moments() -> &'static Reduction;
    /// Gives a mean as a `Summable::Real`.
    #[cfg(feature = "statistics")]
    unsafe fn means() -> &'static Reduction;
    /// Gives a norm as a `Summable::Real`.
    #[cfg(feature = "statistics")]
    unsafe fn norms() -> &'static Reduction;
    /// Gives a sum of products as a `Summable::Sum`.
    #[cfg(feature = "dot")]
    unsafe fn products() -> &'static Reduction;
}

macro_rules! exported {
    ($family:literal, $element:ident) => {
        // SAFETY: the family's .cpp file exports this, and its functions only do arithmetic.
        unsafe {
            linked_reduction!(
                concat!($family, "<", stringify!($element), ">"),
                concat!("hip_kernels_", $family, "_", stringify!($element))
            )
        }
    };
}

/// Each line gives the method that serves for means, and the family that has the norms.
macro_rules! reduced {
    ($($element:ident: $means:ident, $norms:literal;)*) => {$(
        impl Reduced for $element {
            unsafe fn sums() -> &'static Reduction {
                exported!("sums", $element)
            }

            #[cfg(feature = "extremes")]
            unsafe fn extremes() -> &'static Reduction {
                exported!("extremes", $element)
            }

            #[cfg(feature = "statistics")]
            unsafe fn moments() -> &'static Reduction {
                exported!("statistics", $element)
            }

            #[cfg(feature = "statistics")]
            unsafe fn means() -> &'static Reduction {
                // SAFETY: it takes the same type, and the caller's promise goes with it.
                unsafe { Self::$means() }
            }

            #[cfg(feature = "statistics")]
            unsafe fn norms() -> &'static Reduction {
                exported!($norms, $element)
            }

            #[cfg(feature = "dot")]
            unsafe fn products() -> &'static Reduction {
                exported!("dot", $element)
            }
        }
    )*};
}

// A sum of integers may wrap, so their means are taken in doubles.
reduced! {
    f32: sums, "statistics";
    f64: sums, "norms";
    i32: moments, "statistics";
    i64: moments, "statistics";
    f16: sums, "statistics";
    bf16: sums, "statistics";
}
