//! The element types.

use hip_rt::half::{bf16, f16};
use hip_rt::{DeviceSlice, Pod, Result};

use crate::card::Card;
use crate::terms::Terms;
use crate::{columns, elementwise, rows};

/// An element type that the kernels are compiled for.
///
/// | Element | [`Sum`](Self::Sum) |
/// | --- | --- |
/// | `f32`, [`f16`](struct@f16), [`bf16`] | `f32` |
/// | `f64` | `f64` |
/// | `i32`, `i64` | `i64` |
pub trait Summable: Compiled {
    /// The type of a sum of elements.
    type Sum: Summable;
}

/// Seals [`Summable`], and carries generic callers to the instances of the kernels.
pub trait Compiled: Pod {
    /// The 64-bit words in a `Total` of kernels/total.hpp.
    const TOTAL_WORDS: usize;

    fn fill(out: &mut DeviceSlice<Self>, value: Self) -> Result<()>;
    fn fill_uniform(out: &mut DeviceSlice<Self>, seed: u64, first_index: u64) -> Result<()>;
    fn add(a: &DeviceSlice<Self>, b: &DeviceSlice<Self>, out: &mut DeviceSlice<Self>)
    -> Result<()>;
    fn sum_rows(terms: Terms<'_, Self>, sums: &mut DeviceSlice<Self::Sum>) -> Result<()>
    where
        Self: Summable;
    fn sum_columns(terms: Terms<'_, Self>, sums: &mut DeviceSlice<Self::Sum>) -> Result<()>
    where
        Self: Summable;
}

macro_rules! summable {
    ($($element:ty => $sum:ty, $total_words:literal;)*) => {$(
        impl Summable for $element {
            type Sum = $sum;
        }

        impl Compiled for $element {
            const TOTAL_WORDS: usize = $total_words;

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

            #[track_caller]
            fn sum_rows(terms: Terms<'_, Self>, sums: &mut DeviceSlice<$sum>) -> Result<()> {
                rows::sum(terms, sums, Card::of(sums.stream()))
            }

            #[track_caller]
            fn sum_columns(terms: Terms<'_, Self>, sums: &mut DeviceSlice<$sum>) -> Result<()> {
                columns::sum(terms, sums, Card::of(sums.stream()))
            }
        }
    )*};
}

summable! {
    f32 => f32, 1;
    f64 => f64, 2;
    i32 => i64, 1;
    i64 => i64, 1;
    f16 => f32, 1;
    bf16 => f32, 1;
}
