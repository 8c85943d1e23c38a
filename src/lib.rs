//! Row and column sums, fills and vector addition that run at the speed of the device's memory.
//!
//! Each function queues one kernel on the stream of its arrays and returns at once. The arrays may
//! be any views, at any alignment. The kernel and its size follow from the shape and the device's
//! properties.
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
//! # Accuracy
//!
//! A floating-point sum differs from the exact one by at most 1e-6 × Σ|x|, or 1e-13 × Σ|x| for
//! `f64`, for any length and any values. It is infinite only if a term is, or if the exact sum is
//! beyond or that close to the type's largest number. It is NaN only if a term is, or if the terms
//! hold both infinities. Integer sums are exact, and those of `i64` wrap.
//!
//! The same values in the same layout (shape, pitch and offset) give the same bits on every run
//! on one kind of device, in place or not.

// Generated code names this crate as its users do.
extern crate self as hip_kernels;

mod card;
mod columns;
mod elementwise;
mod grid;
mod layout;
mod rows;
mod scratch;
mod summable;
mod sums;
mod terms;
#[cfg(test)]
mod tests;

mod kernels {
    hip_rt::include_kernels!("library");
}

pub use elementwise::{add, fill, fill_uniform, fill_uniform_from};
pub use summable::Summable;
pub use sums::{column_sums, column_sums_in_place, row_sums, row_sums_in_place};
