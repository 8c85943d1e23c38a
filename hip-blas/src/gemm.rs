use hip_rt::{Arg, Buffer, Cause, DeviceArray, DeviceMatrix, Result, Stream};
use hip_vendor::Failure;
use num_traits::Zero;

use crate::job::{Gemm, Matrix, Number};
use crate::{Batch, BatchMut, Element, Operand, Output, backend};

/// Queues `c = alpha * a * b + beta * c` on the stream of `c`.
///
/// With `beta` zero, what `c` held is ignored, NaNs too; with `alpha` zero, so are `a` and `b`.
/// Sums are in the full precision of [`T::Scalar`](Element::Scalar), and the same call gives the
/// same bits on the same card and toolkit. A product too large for one call of the library is split.
///
/// # Errors
///
/// If the shapes do not agree, a factor belongs to another stream, or the library is missing or has
/// no code for the card.
#[track_caller]
#[doc(alias("sgemm", "dgemm", "cgemm", "zgemm", "hgemm", "rocblas_gemm_ex", "matmul"))]
pub fn gemm<'a, T: Element, C: Output<T>>(
    alpha: T::Scalar,
    a: impl Into<Operand<'a, T>>,
    b: impl Into<Operand<'a, T>>,
    beta: T::Scalar,
    c: &mut DeviceMatrix<C>,
) -> Result<()> {
    let matrix = Operand::from(&*c).matrix();
    multiply(alpha, a.into().into(), b.into().into(), beta, c, 1, matrix)
}

/// Queues [`gemm`] for each matrix of `c`. A factor has as many matrices, or one that serves all.
///
/// ```
/// use hip_blas::{Batch, BatchMut, gemm_batched};
///
/// let stream = hip_rt::Device::new(0)?.stream()?;
/// let rows = stream.upload(&[1.0f64, 2.0, 3.0, 4.0])?;
/// let mut squares = stream.zeros::<f64>(2)?;
/// let a = Batch::new(&rows, [2, 1, 2])?;
/// gemm_batched(1.0, a, a.t(), 0.0, BatchMut::new(&mut squares, [2, 1, 1])?)?;
/// assert_eq!(squares.to_vec()?, [5.0, 25.0]);
/// # Ok::<(), hip_rt::Error>(())
/// ```
///
/// # Errors
///
/// As [`gemm`], and if the counts do not agree.
#[track_caller]
#[doc(alias("rocblas_gemm_strided_batched_ex", "bmm"))]
pub fn gemm_batched<'a, T: Element, C: Output<T>>(
    alpha: T::Scalar,
    a: impl Into<Batch<'a, T>>,
    b: impl Into<Batch<'a, T>>,
    beta: T::Scalar,
    c: BatchMut<'_, C>,
) -> Result<()> {
    multiply(alpha, a.into(), b.into(), beta, c.slice, c.count, c.matrix)
}

#[track_caller]
fn multiply<T: Element, C: Output<T>, const D: usize>(
    alpha: T::Scalar,
    a: Batch<'_, T>,
    b: Batch<'_, T>,
    beta: T::Scalar,
    output: &mut DeviceArray<C, D>,
    count: usize,
    c: Matrix,
) -> Result<()> {
    let ([m, k], [b_rows, n]) = (a.matrix.shape(), b.matrix.shape());
    if k != b_rows || [m, n] != c.shape() {
        let [rows, cols] = c.shape();
        let problem = format!("cannot multiply {m} x {k} by {b_rows} x {n} into {rows} x {cols}");
        return Err(Cause::Shape(problem).into());
    }
    if [a.count, b.count].iter().any(|&factors| factors != count && factors != 1) {
        let problem = format!("cannot multiply {} by {} matrices into {count}", a.count, b.count);
        return Err(Cause::Shape(problem).into());
    }
    let stream = output.stream().clone();
    let is_empty = count == 0 || m == 0 || n == 0;
    let only_scales = !is_empty && (k == 0 || alpha.is_zero());
    let zeros = only_scales.then(|| Zeros::<T>::new(&stream, m.max(n))).transpose()?;

    let (alpha, beta) = (Number::new(alpha), Number::new(beta));
    let mut job = Gemm { count, alpha, a: a.matrix, b: b.matrix, beta, c };
    if let Some(zeros) = &zeros {
        (job.alpha, job.a, job.b) = (Number::one(T::KIND), zeros.matrix(m, 1), zeros.matrix(1, n));
    }
    let arrays = [a.arg().named("a"), b.arg().named("b"), Arg::output(output).named("c")];
    let zeros = zeros.as_ref().map(|zeros| &zeros.0);
    Ok(stream.submit((arrays, zeros), |submission, _| -> Result<(), Failure> {
        if is_empty {
            return Ok(());
        }
        job.a.check_alignment("a").and(job.b.check_alignment("b")).and(c.check_alignment("c"))?;
        // SAFETY: each part lies within the arrays, which are submitted, and `c` overlaps nothing.
        job.split(&backend::LIMITS, &mut |part| unsafe { backend::gemm(submission, part) })
    })?)
}

/// Factors for a product that must only scale its output. The libraries differ on a sum of no terms
/// and on `alpha` = 0, but not on a sum of one zero.
pub(crate) struct Zeros<T>(pub Buffer<T>);

impl<T: Element> Zeros<T> {
    pub fn new(stream: &Stream, len: usize) -> Result<Self, Failure> {
        Ok(Self(stream.zeros(len)?))
    }

    /// One row or one column.
    pub fn matrix(&self, rows: usize, cols: usize) -> Matrix {
        Matrix::dense(self.0.as_ptr().cast_mut().cast(), T::KIND, rows, cols)
    }
}
