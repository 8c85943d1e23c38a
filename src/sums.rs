//! Row and column sums.

use hip_rt::{Cause, DeviceMatrix, DeviceSlice, Result};

use crate::terms::Terms;
use crate::{Summable, fill};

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
    T::sum_rows(Terms::Kept(matrix), sums)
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
    T::sum_rows(Terms::InPlace(matrix), sums)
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
    T::sum_columns(Terms::Kept(matrix), sums)
}

/// Does what [`column_sums`] does, and also writes each sum over the first element of its column.
#[track_caller]
pub fn column_sums_in_place<T: Summable<Sum = T>>(
    matrix: &mut DeviceMatrix<T>,
    sums: &mut DeviceSlice<T>,
) -> Result<()> {
    T::sum_columns(Terms::InPlace(matrix), sums)
}

/// Checks that there is a sum for each of the matrix's `count` `lines`.
#[track_caller]
pub(crate) fn check_len<S: Summable>(
    sums: &DeviceSlice<S>,
    count: usize,
    lines: &str,
) -> Result<()> {
    let len = sums.len();
    if len == count {
        return Ok(());
    }
    let problem = format!("cannot sum {count} {lines} into {len} elements: the lengths differ");
    Err(Cause::Shape(problem).into())
}

/// The sums of a matrix with no elements.
#[track_caller]
pub(crate) fn of_nothing<T: Summable>(
    matrix: &DeviceMatrix<T>,
    sums: &mut DeviceSlice<T::Sum>,
) -> Result<()> {
    if matrix.stream() != sums.stream() {
        return Err(Cause::WrongStream.into());
    }
    fill(sums, hip_rt::bytemuck::Zeroable::zeroed())
}
