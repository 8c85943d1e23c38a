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
pub trait Reduced {
    /// Gives a sum as a `Summable::Sum`.
    fn sums() -> &'static Reduction;
    /// Gives an extreme as the type itself, and its index as an `i64`.
    #[cfg(feature = "extremes")]
    fn extremes() -> &'static Reduction;
    /// Gives a variance as a `Summable::Real`.
    #[cfg(feature = "statistics")]
    fn moments() -> &'static Reduction;
    /// Gives a mean as a `Summable::Real`.
    #[cfg(feature = "statistics")]
    fn means() -> &'static Reduction;
    /// Gives a norm as a `Summable::Real`.
    #[cfg(feature = "statistics")]
    fn norms() -> &'static Reduction;
    /// Gives a sum of products as a `Summable::Sum`.
    #[cfg(feature = "dot")]
    fn products() -> &'static Reduction;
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

macro_rules! reduced {
    ($($element:ident: $means:expr, $norms:expr;)*) => {$(
        impl Reduced for $element {
            fn sums() -> &'static Reduction {
                exported!("sums", $element)
            }

            #[cfg(feature = "extremes")]
            fn extremes() -> &'static Reduction {
                exported!("extremes", $element)
            }

            #[cfg(feature = "statistics")]
            fn moments() -> &'static Reduction {
                exported!("statistics", $element)
            }

            #[cfg(feature = "statistics")]
            fn means() -> &'static Reduction {
                $means
            }

            #[cfg(feature = "statistics")]
            fn norms() -> &'static Reduction {
                $norms
            }

            #[cfg(feature = "dot")]
            fn products() -> &'static Reduction {
                exported!("dot", $element)
            }
        }
    )*};
}

// A sum of integers may wrap, so their means are taken in doubles.
reduced! {
    f32: Self::sums(), Self::moments();
    f64: Self::sums(), exported!("norms", f64);
    i32: Self::moments(), Self::moments();
    i64: Self::moments(), Self::moments();
    f16: Self::sums(), Self::moments();
    bf16: Self::sums(), Self::moments();
}
