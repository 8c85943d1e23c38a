use hip_rt::{Arg, Cause, DeviceMatrix, Result};
use hip_vendor::Failure;

use crate::gemm::Zeros;
use crate::job::{Matrix, Number, Op, Syrk, Trsm};
use crate::{Operand, Scalar, backend};

/// A half of a square matrix as it is stored, with the diagonal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Triangle {
    /// Where the column is at least the row.
    Upper,
    /// Where the column is at most the row.
    Lower,
}

/// Where the triangular matrix stands in [`trsm`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    /// `a * x = alpha * b`.
    Left,
    /// `x * a = alpha * b`.
    Right,
}

/// What the diagonal of a triangular matrix holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Diagonal {
    /// The stored values.
    NonUnit,
    /// Ones, whatever is stored.
    Unit,
}

/// Queues `c = alpha * a * aᵀ + beta * c` in one triangle of `c`, and leaves the rest alone.
///
/// Nothing is conjugated. Zeros in `alpha` and `beta` mean what they do in [`gemm`](crate::gemm).
///
/// ```
/// use hip_blas::{Transpose, Triangle, syrk};
///
/// let stream = hip_rt::Device::new(0)?.stream()?;
/// let samples = stream.upload(&[1.0f32, 2.0, 3.0, 4.0, 5.0, 6.0])?.into_matrix(3, 2)?;
/// let mut gram = stream.zeros_2d::<f32>(2, 2)?;
/// syrk(Triangle::Lower, 1.0, samples.t(), 0.0, &mut gram)?;
/// assert_eq!(gram.to_vec()?, [35.0, 0.0, 44.0, 56.0]);
/// # Ok::<(), hip_rt::Error>(())
/// ```
///
/// # Errors
///
/// As [`gemm`](crate::gemm); if `a` is a complex [`h()`](crate::Transpose::h); and if a matrix is
/// too large for the library's integers.
#[track_caller]
#[doc(alias("ssyrk", "dsyrk", "csyrk", "zsyrk"))]
pub fn syrk<'a, T: Scalar>(
    triangle: Triangle,
    alpha: T,
    a: impl Into<Operand<'a, T>>,
    beta: T,
    c: &mut DeviceMatrix<T>,
) -> Result<()> {
    let (a, output) = (a.into(), Operand::from(&*c).matrix());
    let ([n, k], [rows, cols]) = (a.matrix().shape(), output.shape());
    if [rows, cols] != [n, n] {
        let problem = format!("cannot multiply {n} x {k} by its transpose into {rows} x {cols}");
        return Err(Cause::Shape(problem).into());
    }
    if a.op == Op::Adjoint {
        return Err(Cause::Invalid("syrk conjugates nothing: pass `a.t()`".into()).into());
    }
    let stream = c.stream().clone();
    let zeros = (k == 0 || alpha.is_zero()).then(|| Zeros::<T>::new(&stream, n)).transpose()?;
    let (alpha, factor) = match &zeros {
        Some(zeros) => (Number::one(T::KIND), zeros.matrix(n, 1)),
        None => (Number::new(alpha), a.matrix()),
    };
    let job = Syrk { triangle, alpha, a: factor, beta: Number::new(beta), c: output };
    let arrays = [a.arg().named("a"), Arg::output(c).named("c")];
    let zeros = zeros.as_ref().map(|zeros| &zeros.0);
    Ok(stream.submit((arrays, zeros), |submission, _| -> Result<(), Failure> {
        if n == 0 {
            return Ok(());
        }
        check(&job.a, "a").and(check(&job.c, "c"))?;
        // SAFETY: the job describes the arrays, which are submitted, and `c` overlaps nothing.
        unsafe { backend::syrk(submission, &job) }
    })?)
}

/// Queues solving `a * x = alpha * b` or `x * a = alpha * b`, with `x` written over `b`.
///
/// Only `triangle` of `a`, before any transpose, is read. A zero on its diagonal is not detected,
/// and gives infinities or NaNs.
///
/// ```
/// use hip_blas::{Diagonal, Side, Triangle, trsm};
///
/// let stream = hip_rt::Device::new(0)?.stream()?;
/// let a = stream.upload(&[2.0f64, 0.0, 1.0, 4.0])?.into_matrix(2, 2)?;
/// let mut b = stream.upload(&[2.0, 9.0])?.into_matrix(2, 1)?;
/// trsm(Side::Left, Triangle::Lower, Diagonal::NonUnit, 1.0, &a, &mut b)?;
/// assert_eq!(b.to_vec()?, [1.0, 2.0]);
/// # Ok::<(), hip_rt::Error>(())
/// ```
///
/// # Errors
///
/// As [`gemm`](crate::gemm), and if a matrix is too large for the library's integers.
#[track_caller]
#[doc(alias("strsm", "dtrsm", "ctrsm", "ztrsm"))]
pub fn trsm<'a, T: Scalar>(
    side: Side,
    triangle: Triangle,
    diagonal: Diagonal,
    alpha: T,
    a: impl Into<Operand<'a, T>>,
    b: &mut DeviceMatrix<T>,
) -> Result<()> {
    let (a, output) = (a.into(), Operand::from(&*b).matrix());
    let ([rows, cols], [m, n]) = (a.matrix().shape(), output.shape());
    let (order, word) = if side == Side::Left { (m, "left") } else { (n, "right") };
    if [rows, cols] != [order, order] {
        return Err(Cause::Shape(format!(
            "on the {word} of {m} x {n} unknowns, `a` must be {order} x {order}, not {rows} x {cols}"
        ))
        .into());
    }
    let only_clears = b.is_empty() || alpha.is_zero();
    let job =
        Trsm { side, triangle, diagonal, alpha: Number::new(alpha), a: a.matrix(), b: output };
    let stream = b.stream().clone();
    let arrays = [a.arg().named("a"), Arg::output(b).named("b")];
    stream.submit(arrays, |submission, _| -> Result<(), Failure> {
        if only_clears {
            return Ok(());
        }
        check(&job.a, "a").and(check(&job.b, "b"))?;
        // SAFETY: the job describes the arrays, which are submitted, and `b` overlaps nothing.
        unsafe { backend::trsm(submission, &job) }
    })?;
    if only_clears { b.fill(T::zero()) } else { Ok(()) }
}

fn check(matrix: &Matrix, name: &str) -> Result<(), Cause> {
    if !backend::LIMITS.admit(matrix, 1) {
        return Err(backend::LIMITS.refuse(matrix, name));
    }
    matrix.check_alignment(name)
}
