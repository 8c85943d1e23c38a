//! Means, variances and norms.

use hip_rt::{DeviceMatrix, DeviceSlice, Result};

use crate::reduction::{Over, Statistic};
use crate::{Operand, Summable};

mod linked {
    hip_rt::include_kernels!("statistics");
}

/// Queues setting `out[i]` to the mean of row `i`.
///
/// It is as [accurate](crate#accuracy) as a sum, but never overflows or wraps on the way. The mean
/// of nothing is NaN.
///
/// # Errors
///
/// If `out` has another length or stream.
#[track_caller]
pub fn row_means<T: Summable>(
    matrix: &DeviceMatrix<T>,
    out: &mut DeviceSlice<T::Real>,
) -> Result<()> {
    real(Over::Rows, Statistic::Mean, matrix.into(), out)
}

/// Queues setting `out[j]` to the mean of column `j`.
///
/// The rules and errors are those of [`row_means`].
#[track_caller]
pub fn column_means<T: Summable>(
    matrix: &DeviceMatrix<T>,
    out: &mut DeviceSlice<T::Real>,
) -> Result<()> {
    real(Over::Columns, Statistic::Mean, matrix.into(), out)
}

/// Queues setting the one element of `out` to the mean of an array.
///
/// The rules and errors are those of [`row_means`].
#[track_caller]
pub fn mean<'a, T: Summable>(
    array: impl Into<Operand<'a, T>>,
    out: &mut DeviceSlice<T::Real>,
) -> Result<()> {
    real(Over::All, Statistic::Mean, array.into(), out)
}

/// Queues setting `out[i]` to the variance of row `i`.
///
/// As in NumPy, the squared distances from the mean are divided by their number less `ddof`: 0 for
/// a population, and 1 for a sample. A large mean costs no [accuracy](crate#accuracy). The variance
/// of nothing is NaN, and so is that of elements that are not all finite.
///
/// ```
/// let stream = hip_rt::Device::new(0)?.stream()?;
/// let values = stream.upload(&[1e6_f32 - 1.0, 1e6, 1e6 + 1.0])?;
/// let mut variances = stream.zeros(1)?;
/// hip_kernels::row_variances(&*values.matrix(1, 3)?, 1, &mut variances)?;
/// assert_eq!(variances.to_vec()?, [1.0]);
/// # Ok::<(), hip_rt::Error>(())
/// ```
///
/// # Errors
///
/// If `out` has another length or stream.
#[track_caller]
pub fn row_variances<T: Summable>(
    matrix: &DeviceMatrix<T>,
    ddof: usize,
    out: &mut DeviceSlice<T::Real>,
) -> Result<()> {
    real(Over::Rows, Statistic::Variance { ddof }, matrix.into(), out)
}

/// Queues setting `out[j]` to the variance of column `j`.
///
/// The rules and errors are those of [`row_variances`].
#[track_caller]
pub fn column_variances<T: Summable>(
    matrix: &DeviceMatrix<T>,
    ddof: usize,
    out: &mut DeviceSlice<T::Real>,
) -> Result<()> {
    real(Over::Columns, Statistic::Variance { ddof }, matrix.into(), out)
}

/// Queues setting the one element of `out` to the variance of an array.
///
/// The rules and errors are those of [`row_variances`].
#[track_caller]
pub fn variance<'a, T: Summable>(
    array: impl Into<Operand<'a, T>>,
    ddof: usize,
    out: &mut DeviceSlice<T::Real>,
) -> Result<()> {
    real(Over::All, Statistic::Variance { ddof }, array.into(), out)
}

/// Queues setting `out[i]` to the Euclidean norm of row `i`.
///
/// It neither overflows nor underflows if the result fits. The norm of nothing is zero.
///
/// # Errors
///
/// If `out` has another length or stream.
#[track_caller]
pub fn row_norms<T: Summable>(
    matrix: &DeviceMatrix<T>,
    out: &mut DeviceSlice<T::Real>,
) -> Result<()> {
    real(Over::Rows, Statistic::Norm, matrix.into(), out)
}

/// Queues setting `out[j]` to the Euclidean norm of column `j`.
///
/// The rules and errors are those of [`row_norms`].
#[track_caller]
pub fn column_norms<T: Summable>(
    matrix: &DeviceMatrix<T>,
    out: &mut DeviceSlice<T::Real>,
) -> Result<()> {
    real(Over::Columns, Statistic::Norm, matrix.into(), out)
}

/// Queues setting the one element of `out` to the Euclidean norm of an array.
///
/// The rules and errors are those of [`row_norms`].
#[track_caller]
pub fn norm<'a, T: Summable>(
    array: impl Into<Operand<'a, T>>,
    out: &mut DeviceSlice<T::Real>,
) -> Result<()> {
    real(Over::All, Statistic::Norm, array.into(), out)
}

#[track_caller]
fn real<T: Summable>(
    over: Over,
    which: Statistic,
    array: Operand<'_, T>,
    out: &mut DeviceSlice<T::Real>,
) -> Result<()> {
    // SAFETY: `which` is a mean, a norm or a variance, which its reduction gives as a `T::Real`.
    unsafe {
        let reduction = match which {
            Statistic::Mean => T::means(),
            Statistic::Norm => T::norms(),
            _ => T::moments(),
        };
        reduction.run(over, which, [array.erased("array")], out)
    }
}
