//! Sums.

use hip_rt::{DeviceMatrix, DeviceSlice, Result};

use crate::operand::Input;
use crate::reduction::{Over, Statistic};
use crate::{Operand, Summable};

/// Queues setting `sums[i]` to the sum of row `i`, which is zero if there are no columns. The
/// [crate's page](crate#accuracy) states the accuracy.
///
/// # Errors
///
/// If `sums` does not have one element for each row, or belongs to another stream.
#[track_caller]
pub fn row_sums<T: Summable>(
    matrix: &DeviceMatrix<T>,
    sums: &mut DeviceSlice<T::Sum>,
) -> Result<()> {
    sum_over(Over::Rows, matrix.into(), sums)
}

/// Does what [`row_sums`] does, and also writes each sum over the first element of its row.
///
/// ```
/// let stream = hip_rt::Device::new(0)?.stream()?;
/// let mut values = stream.upload(&[1.0, 2.0, 3.0, 4.0])?;
/// let mut sums = stream.zeros::<f64>(2)?;
/// let mut matrix = values.matrix_mut(2, 2)?;
/// hip_kernels::row_sums_in_place(&mut matrix, &mut sums)?;
/// assert_eq!(matrix.to_vec()?, [3.0, 2.0, 7.0, 4.0]);
/// # Ok::<(), hip_rt::Error>(())
/// ```
#[track_caller]
pub fn row_sums_in_place<T: Summable<Sum = T>>(
    matrix: &mut DeviceMatrix<T>,
    sums: &mut DeviceSlice<T>,
) -> Result<()> {
    sum_in_place(Over::Rows, matrix, sums)
}

/// Queues setting `sums[j]` to the sum of column `j`, which is zero if there are no rows. These are
/// the row sums of a matrix in Fortran order. The [crate's page](crate#accuracy) states the
/// accuracy.
///
/// ```
/// let stream = hip_rt::Device::new(0)?.stream()?;
/// let values = stream.upload(&[i32::MAX, 2, i32::MAX, 4])?;
/// let matrix = values.matrix(2, 2)?;
/// let mut sums = stream.zeros::<i64>(2)?;
/// hip_kernels::column_sums(&matrix, &mut sums)?;
/// assert_eq!(sums.to_vec()?, [4_294_967_294, 6]);
/// # Ok::<(), hip_rt::Error>(())
/// ```
///
/// # Errors
///
/// If `sums` does not have one element for each column, or belongs to another stream.
#[track_caller]
pub fn column_sums<T: Summable>(
    matrix: &DeviceMatrix<T>,
    sums: &mut DeviceSlice<T::Sum>,
) -> Result<()> {
    sum_over(Over::Columns, matrix.into(), sums)
}

/// Does what [`column_sums`] does, and also writes each sum over the first element of its column.
#[track_caller]
pub fn column_sums_in_place<T: Summable<Sum = T>>(
    matrix: &mut DeviceMatrix<T>,
    sums: &mut DeviceSlice<T>,
) -> Result<()> {
    sum_in_place(Over::Columns, matrix, sums)
}

/// Queues setting the one element of `out` to the sum of a vector or a matrix.
///
/// ```
/// let stream = hip_rt::Device::new(0)?.stream()?;
/// let (x, mut total) = (stream.upload(&[0.5_f64, 1.5, 4.0])?, stream.zeros(1)?);
/// hip_kernels::sum(&x, &mut total)?;
/// assert_eq!(total.to_vec()?, [6.0]);
/// # Ok::<(), hip_rt::Error>(())
/// ```
///
/// # Errors
///
/// If `out` does not have one element, or belongs to another stream.
#[track_caller]
pub fn sum<'a, T: Summable>(
    array: impl Into<Operand<'a, T>>,
    out: &mut DeviceSlice<T::Sum>,
) -> Result<()> {
    sum_over(Over::All, array.into(), out)
}

#[track_caller]
fn sum_over<T: Summable>(
    over: Over,
    array: Operand<'_, T>,
    sums: &mut DeviceSlice<T::Sum>,
) -> Result<()> {
    // SAFETY: it sums a `T` into a `T::Sum`.
    unsafe { T::sums().run(over, Statistic::Sum, [array.erased("array")], sums) }
}

#[track_caller]
fn sum_in_place<T: Summable<Sum = T>>(
    over: Over,
    matrix: &mut DeviceMatrix<T>,
    sums: &mut DeviceSlice<T>,
) -> Result<()> {
    // SAFETY: it sums a `T` into a `T`, and may write the matrix.
    unsafe { T::sums().run(over, Statistic::SumInPlace, [Input::written("matrix", matrix)], sums) }
}
