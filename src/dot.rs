//! Sums of products.

use hip_rt::{DeviceMatrix, DeviceSlice, Result};

use crate::reduction::{Over, Statistic};
use crate::{Broadcast, Operand, Summable};

mod linked {
    hip_rt::include_kernels!("dot");
}

/// Queues setting the one element of `out` to the sum of the products of `a` and `b`, which are
/// vectors or matrices of one shape.
///
/// Each product is rounded to the type of the sum, and they are added as
/// [accurately](crate#accuracy) as any terms. Products and sums of `i64` wrap.
///
/// ```
/// let stream = hip_rt::Device::new(0)?.stream()?;
/// let (x, mut out) = (stream.upload(&[3.0_f64, 4.0])?, stream.zeros(1)?);
/// hip_kernels::dot(&x, &x, &mut out)?;
/// assert_eq!(out.to_vec()?, [25.0]);
/// # Ok::<(), hip_rt::Error>(())
/// ```
///
/// # Errors
///
/// If the shapes or the streams differ.
#[track_caller]
pub fn dot<'a, T: Summable>(
    a: impl Into<Operand<'a, T>>,
    b: impl Into<Operand<'a, T>>,
    out: &mut DeviceSlice<T::Sum>,
) -> Result<()> {
    products(Over::All, a.into(), ("b", b.into()), out)
}

/// Queues setting `out[i]` to the [`dot`] product of row `i` of `a` and of `b`.
#[track_caller]
pub fn row_dots<'a, T: Summable>(
    a: &DeviceMatrix<T>,
    b: impl Into<Operand<'a, T>>,
    out: &mut DeviceSlice<T::Sum>,
) -> Result<()> {
    products(Over::Rows, a.into(), ("b", b.into()), out)
}

/// Queues setting `out[j]` to the [`dot`] product of column `j` of `a` and of `b`.
#[track_caller]
pub fn column_dots<'a, T: Summable>(
    a: &DeviceMatrix<T>,
    b: impl Into<Operand<'a, T>>,
    out: &mut DeviceSlice<T::Sum>,
) -> Result<()> {
    products(Over::Columns, a.into(), ("b", b.into()), out)
}

/// Queues y = A x: the [`dot`] product of each row with `x`.
///
/// ```
/// let stream = hip_rt::Device::new(0)?.stream()?;
/// let (a, x) = (stream.upload(&[1.0_f32, 2.0, 3.0, 4.0])?, stream.upload(&[10.0, 1.0])?);
/// let mut y = stream.zeros(2)?;
/// hip_kernels::gemv(&*a.matrix(2, 2)?, &x, &mut y)?;
/// assert_eq!(y.to_vec()?, [12.0, 34.0]);
/// # Ok::<(), hip_rt::Error>(())
/// ```
///
/// # Errors
///
/// Unless `x` has an element for each column and `y` one for each row, on the matrix's stream.
#[track_caller]
pub fn gemv<T: Summable>(
    a: &DeviceMatrix<T>,
    x: &DeviceSlice<T>,
    y: &mut DeviceSlice<T::Sum>,
) -> Result<()> {
    products(Over::Rows, a.into(), ("x", x.each_row()), y)
}

/// Queues y = Aᵀ x: the [`dot`] product of each column with `x`.
///
/// # Errors
///
/// Unless `x` has an element for each row and `y` one for each column, on the matrix's stream.
#[track_caller]
pub fn gemv_transposed<T: Summable>(
    a: &DeviceMatrix<T>,
    x: &DeviceSlice<T>,
    y: &mut DeviceSlice<T::Sum>,
) -> Result<()> {
    products(Over::Columns, a.into(), ("x", x.each_column()), y)
}

#[track_caller]
fn products<T: Summable>(
    over: Over,
    a: Operand<'_, T>,
    (name, b): (&'static str, Operand<'_, T>),
    out: &mut DeviceSlice<T::Sum>,
) -> Result<()> {
    // SAFETY: it sums the products of two `T` into a `T::Sum`.
    unsafe { T::products().run(over, Statistic::Sum, [a.erased("a"), b.erased(name)], out) }
}
