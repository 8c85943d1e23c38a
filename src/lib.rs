//! Reductions, maps and scans that run at the speed of the device's memory.
//!
//! Each function queues its work on the stream of its output and returns at once. The arrays may
//! be any views, at any alignment. The kernel and its size follow from the shape, the device's
//! properties and its [`Tuning`].
//!
//! ```
//! let stream = hip_rt::Device::new(0)?.stream()?;
//! let values = stream.upload(&[1.0_f32, 2.0, 3.0, 4.0, 5.0, 6.0])?;
//! let matrix = values.matrix(2, 3)?;
//! let mut sums = stream.zeros(2)?;
//! hip_kernels::row_sums(&matrix, &mut sums)?;
//! assert_eq!(sums.to_vec()?, [6.0, 15.0]);
//! # Ok::<(), hip_rt::Error>(())
//! ```
//!
//! # Features
//!
//! A program compiles only the families that it asks for. Sums, fills and `add` need no feature,
//! and `full` turns on the rest, except for sorts.
//!
//! | Feature | Functions |
//! | --- | --- |
//! | `extremes` | Minima, maxima and their indices |
//! | `statistics` | Means, variances and norms |
//! | `dot` | Dot products and `gemv` |
//! | `arithmetic` | The four operations with rows, columns and scalars, `axpy` and `scale` |
//! | `casts` | Conversions between element types |
//! | `normal` | Normal random numbers |
//! | `scan` | Running sums |
//! | `transpose` | Transposes |
//! | `gather` | Elements and rows chosen by indices |
//! | `histogram` | Counts of values in bins, and of labels |
//! | `labels` | Sums of rows by label |
//! | `sort` | Sorts; or for one type of key, `sort-f32` and so on |
//!
//! # Accuracy
//!
//! A floating-point sum differs from the exact one by at most 1e-6 × Σ|x|, or 1e-13 × Σ|x| for
//! `f64`, for any length and any values. It is infinite only if a term is, or if the exact sum is
//! beyond or that close to the type's largest number. It is NaN only if a term is, or if the terms
//! hold both infinities. Integer sums are exact, and those of `i64` wrap.
//!
//! A mean has that bound over the number of terms. A norm's relative error is at most 1e-6, or
//! 1e-13 as an `f64`. A variance is summed in doubles around one of its terms, so its error does
//! not grow with the mean. Before it is rounded to its type, the relative error is at most
//! 4e-13 × (1 + z²), where z is that term's distance from the mean in standard deviations. The
//! term is the first, or of over 1,024 the median of the first, the middle and the last. If the
//! squares of the distances add up to more than an `f64` holds, the variance is not finite.
//!
//! The same values in the same layout (shape, pitch and offset) give the same bits on every run
//! of one program with one [`Tuning`] on one kind of device, in place or not.

// Generated code names this crate as its users do.
extern crate self as hip_kernels;

#[cfg(feature = "arithmetic")]
pub mod arithmetic;
mod card;
#[cfg(feature = "casts")]
mod casts;
#[cfg(feature = "dot")]
mod dot;
mod elementwise;
#[cfg(feature = "extremes")]
mod extremes;
#[cfg(feature = "gather")]
mod gather;
mod grid;
#[cfg(feature = "histogram")]
mod histogram;
#[cfg(any(feature = "gather", feature = "histogram", feature = "labels"))]
mod index;
#[cfg(any(feature = "histogram", feature = "scan"))]
mod instance;
#[cfg(feature = "labels")]
mod labels;
mod layout;
mod map;
#[cfg(feature = "normal")]
mod normal;
mod operand;
mod random;
mod reduction;
#[cfg(feature = "scan")]
mod scan;
#[cfg(feature = "sort-common")]
mod sort;
#[cfg(feature = "statistics")]
mod statistics;
mod summable;
mod sums;
#[cfg(feature = "transpose")]
mod transpose;
mod tuning;
#[cfg(any(feature = "gather", feature = "transpose"))]
mod word;

mod kernels {
    hip_rt::include_kernels!("library");
}

#[cfg(feature = "casts")]
pub use casts::{CastTo, cast};
#[cfg(feature = "dot")]
pub use dot::*;
pub use elementwise::{add, fill, fill_matrix};
#[cfg(feature = "extremes")]
pub use extremes::*;
#[cfg(feature = "gather")]
pub use gather::{gather, gather_rows};
#[cfg(feature = "histogram")]
pub use histogram::{count_labels, histogram};
#[cfg(any(feature = "gather", feature = "histogram", feature = "labels"))]
pub use index::Index;
#[cfg(feature = "labels")]
pub use labels::sums_by_label;
pub use map::Map;
#[cfg(feature = "normal")]
pub use normal::{Normal, fill_normal, fill_normal_from};
pub use operand::{Broadcast, Input, Operand};
pub use random::{fill_uniform, fill_uniform_from};
pub use reduction::{Fractional, Over, Reduction, Statistic};
#[cfg(feature = "scan")]
pub use scan::{Scan, row_scans, scan};
#[cfg(feature = "sort-common")]
pub use sort::{SortKey, Sortable, sort, sort_pairs};
#[cfg(feature = "statistics")]
pub use statistics::*;
pub use summable::Summable;
pub use sums::{column_sums, column_sums_in_place, row_sums, row_sums_in_place, sum};
#[cfg(feature = "transpose")]
pub use transpose::transpose;
pub use tuning::{Threshold, Tuning, Work};

// For the macros.
#[doc(hidden)]
pub use {hip_rt, reduction::declared::Sizes};
