//! Minima, maxima and their indices.

use hip_rt::{DeviceMatrix, DeviceSlice, Result};

use crate::reduction::{Over, Statistic};
use crate::{Operand, Summable};

mod linked {
    hip_rt::include_kernels!("extremes");
}

/// Queues setting `out[i]` to the maximum of row `i`.
///
/// As in NumPy, it is NaN if any element is.
///
/// # Errors
///
/// If there are no elements to choose from, or `out` has another length or stream.
#[track_caller]
pub fn row_max<T: Summable>(matrix: &DeviceMatrix<T>, out: &mut DeviceSlice<T>) -> Result<()> {
    value(Over::Rows, Statistic::Max, matrix.into(), out)
}

/// Queues setting `out[j]` to the maximum of column `j`.
///
/// The rules and errors are those of [`row_max`].
#[track_caller]
pub fn column_max<T: Summable>(matrix: &DeviceMatrix<T>, out: &mut DeviceSlice<T>) -> Result<()> {
    value(Over::Columns, Statistic::Max, matrix.into(), out)
}

/// Queues setting the one element of `out` to the maximum of an array.
///
/// The rules and errors are those of [`row_max`].
#[track_caller]
pub fn max<'a, T: Summable>(
    array: impl Into<Operand<'a, T>>,
    out: &mut DeviceSlice<T>,
) -> Result<()> {
    value(Over::All, Statistic::Max, array.into(), out)
}

/// Queues setting `out[i]` to the minimum of row `i`.
///
/// The rules and errors are those of [`row_max`].
#[track_caller]
pub fn row_min<T: Summable>(matrix: &DeviceMatrix<T>, out: &mut DeviceSlice<T>) -> Result<()> {
    value(Over::Rows, Statistic::Min, matrix.into(), out)
}

/// Queues setting `out[j]` to the minimum of column `j`.
///
/// The rules and errors are those of [`row_max`].
#[track_caller]
pub fn column_min<T: Summable>(matrix: &DeviceMatrix<T>, out: &mut DeviceSlice<T>) -> Result<()> {
    value(Over::Columns, Statistic::Min, matrix.into(), out)
}

/// Queues setting the one element of `out` to the minimum of an array.
///
/// The rules and errors are those of [`row_max`].
#[track_caller]
pub fn min<'a, T: Summable>(
    array: impl Into<Operand<'a, T>>,
    out: &mut DeviceSlice<T>,
) -> Result<()> {
    value(Over::All, Statistic::Min, array.into(), out)
}

/// Queues setting `out[i]` to the index of the maximum of row `i`.
///
/// As in NumPy, the first of equal elements wins, and the first NaN wins over all numbers.
///
/// ```
/// let stream = hip_rt::Device::new(0)?.stream()?;
/// let values = stream.upload(&[1.0, 7.0, 7.0, 9.0, f32::NAN, 0.0])?;
/// let mut places = stream.zeros(2)?;
/// hip_kernels::row_argmax(&*values.matrix(2, 3)?, &mut places)?;
/// assert_eq!(places.to_vec()?, [1, 1]);
/// # Ok::<(), hip_rt::Error>(())
/// ```
///
/// # Errors
///
/// If there are no elements to choose from, or `out` has another length or stream.
#[track_caller]
pub fn row_argmax<T: Summable>(matrix: &DeviceMatrix<T>, out: &mut DeviceSlice<i64>) -> Result<()> {
    index(Over::Rows, Statistic::ArgMax, matrix.into(), out)
}

/// Queues setting `out[j]` to the index of the maximum of column `j`.
///
/// The rules and errors are those of [`row_argmax`].
#[track_caller]
pub fn column_argmax<T: Summable>(
    matrix: &DeviceMatrix<T>,
    out: &mut DeviceSlice<i64>,
) -> Result<()> {
    index(Over::Columns, Statistic::ArgMax, matrix.into(), out)
}

/// Queues setting the one element of `out` to the index of the maximum of an array.
///
/// The index of a matrix's element is `row * cols + column`, whatever its pitch. The rules and
/// errors are those of [`row_argmax`].
#[track_caller]
pub fn argmax<'a, T: Summable>(
    array: impl Into<Operand<'a, T>>,
    out: &mut DeviceSlice<i64>,
) -> Result<()> {
    index(Over::All, Statistic::ArgMax, array.into(), out)
}

/// Queues setting `out[i]` to the index of the minimum of row `i`.
///
/// The rules and errors are those of [`row_argmax`].
#[track_caller]
pub fn row_argmin<T: Summable>(matrix: &DeviceMatrix<T>, out: &mut DeviceSlice<i64>) -> Result<()> {
    index(Over::Rows, Statistic::ArgMin, matrix.into(), out)
}

/// Queues setting `out[j]` to the index of the minimum of column `j`.
///
/// The rules and errors are those of [`row_argmax`].
#[track_caller]
pub fn column_argmin<T: Summable>(
    matrix: &DeviceMatrix<T>,
    out: &mut DeviceSlice<i64>,
) -> Result<()> {
    index(Over::Columns, Statistic::ArgMin, matrix.into(), out)
}

/// Queues setting the one element of `out` to the index of the minimum of an array.
///
/// The index of a matrix's element is `row * cols + column`, whatever its pitch. The rules and
/// errors are those of [`row_argmax`].
#[track_caller]
pub fn argmin<'a, T: Summable>(
    array: impl Into<Operand<'a, T>>,
    out: &mut DeviceSlice<i64>,
) -> Result<()> {
    index(Over::All, Statistic::ArgMin, array.into(), out)
}

#[track_caller]
fn value<T: Summable>(
    over: Over,
    which: Statistic,
    array: Operand<'_, T>,
    out: &mut DeviceSlice<T>,
) -> Result<()> {
    // SAFETY: `which` is `Min` or `Max`, which it gives as a `T`.
    unsafe { T::extremes().run(over, which, [array.erased("array")], out) }
}

#[track_caller]
fn index<T: Summable>(
    over: Over,
    which: Statistic,
    array: Operand<'_, T>,
    out: &mut DeviceSlice<i64>,
) -> Result<()> {
    // SAFETY: `which` is `ArgMin` or `ArgMax`, which it gives as an `i64`.
    unsafe { T::extremes().run(over, which, [array.erased("array")], out) }
}
