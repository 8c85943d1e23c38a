//! The back end of the `cpu` platform, on `matrixmultiply`.

mod strided;

use std::path::Path;

use hip_rt::half::{bf16, f16};
use hip_rt::{Cause, Submission, bytemuck};
use hip_vendor::{Failure, on_host};
use num_complex::Complex;

use crate::element::Kind;
use crate::job::{Gemm, Matrix, Number, Op, Syrk, Trsm};
use crate::split::Limits;
use crate::{Diagonal, Element, Side, Triangle};
use strided::{Arithmetic, Strided};

pub const LIMITS: Limits = Limits { size: usize::MAX, span: usize::MAX, count: usize::MAX };

pub fn library() -> Result<Option<&'static Path>, Cause> {
    Ok(None)
}

/// Calls `function::<S>(job)` with the type in which `kind` is summed.
macro_rules! summed_in {
    ($kind:expr, $function:ident($job:expr)) => {
        match $kind {
            Kind::F16 | Kind::Bf16 | Kind::F32 => $function::<f32>($job),
            Kind::F64 => $function::<f64>($job),
            Kind::C32 => $function::<Complex<f32>>($job),
            Kind::C64 => $function::<Complex<f64>>($job),
        }
    };
}

/// # Safety
///
/// The job's matrices lie in arrays of this submission, and its output overlaps no input.
pub unsafe fn gemm(submission: &Submission<'_>, &job: &Gemm) -> Result<(), Failure> {
    // SAFETY: the caller's promise, and the closure runs in the stream's order.
    Ok(on_host(submission, move || unsafe { multiply(&job) })?)
}

/// # Safety
///
/// As [`gemm`].
pub unsafe fn syrk(submission: &Submission<'_>, &job: &Syrk) -> Result<(), Failure> {
    // SAFETY: the caller's promise, and the closure runs in the stream's order.
    Ok(on_host(submission, move || unsafe { summed_in!(job.a.kind, update(&job)) })?)
}

/// # Safety
///
/// As [`gemm`].
pub unsafe fn trsm(submission: &Submission<'_>, &job: &Trsm) -> Result<(), Failure> {
    // SAFETY: the caller's promise, and the closure runs in the stream's order.
    Ok(on_host(submission, move || unsafe { summed_in!(job.a.kind, solve(&job)) })?)
}

/// Does the job now.
///
/// # Safety
///
/// Its matrices are valid, and nothing else uses its output. The same holds for what follows.
pub unsafe fn multiply(job: &Gemm) {
    // SAFETY: the caller's promise.
    unsafe {
        match (job.c.kind, job.a.kind) {
            (Kind::F16, _) => multiply_narrow(job, f16::from_f32),
            (Kind::Bf16, _) => multiply_narrow(job, bf16::from_f32),
            (_, kind) => summed_in!(kind, multiply_in_place(job)),
        }
    }
}

unsafe fn multiply_in_place<S: Arithmetic>(job: &Gemm) {
    for index in 0..job.count {
        // SAFETY: the caller's promise.
        unsafe { multiply_one::<S>(job, index, Strided::new(&job.c, index)) };
    }
}

/// Sums in a copy of `c` as `f32`, and rounds once.
unsafe fn multiply_narrow<C: Element>(job: &Gemm, round: fn(f32) -> C) {
    let mut copy = Vec::new();
    for index in 0..job.count {
        // SAFETY: the caller's promise.
        unsafe {
            let sums = readable::<f32>(&job.c, index, &mut copy);
            multiply_one(job, index, sums);
            Strided::new(&job.c, index).fill(|row, col| round(*sums.at(row, col)));
        }
    }
}

unsafe fn multiply_one<S: Arithmetic>(job: &Gemm, index: usize, c: Strided<S>) {
    let (mut a, mut b) = (Vec::new(), Vec::new());
    // SAFETY: the caller's promise.
    unsafe {
        let (a, b) = (readable(&job.a, index, &mut a), readable(&job.b, index, &mut b));
        S::gemm(value(job.alpha), a, b, value(job.beta), c);
    }
}

/// Goes through strips of rows, so that little is computed beyond the triangle.
unsafe fn update<S: Arithmetic>(job: &Syrk) {
    const STRIP: usize = 64;
    let (mut a, mut c) = (Strided::<S>::new(&job.a, 0), Strided::<S>::new(&job.c, 0));
    if job.triangle == Triangle::Upper {
        c = c.transposed();
    }
    let (alpha, beta, mut products) = (value::<S>(job.alpha), value::<S>(job.beta), Vec::new());
    while a.rows > 0 {
        let start = a.rows.saturating_sub(STRIP);
        let strip = Strided::within(&mut products, a.rows - start, a.rows);
        // SAFETY: the caller's promise, and the loops keep to the strip.
        unsafe {
            S::gemm(alpha, a.rows(start..a.rows), a.transposed(), S::zero(), strip);
            for (row, col) in (start..a.rows).flat_map(|row| (0..=row).map(move |col| (row, col))) {
                let (sum, product) = (c.at(row, col), *strip.at(row - start, col));
                *sum = if beta.is_zero() { product } else { product + beta * *sum };
            }
        }
        a = a.rows(0..start);
    }
}

/// Turns every case into a lower triangle on the left.
unsafe fn solve<S: Arithmetic>(job: &Trsm) {
    let mut copy = Vec::new();
    // SAFETY: the caller's promise.
    let mut a = unsafe { readable::<S>(&job.a, 0, &mut copy) };
    let mut b = Strided::<S>::new(&job.b, 0);
    let mut lower = (job.triangle == Triangle::Lower) == (job.a.op == Op::Plain);
    if job.side == Side::Right {
        (a, b, lower) = (a.transposed(), b.transposed(), !lower);
    }
    if !lower {
        (a, b) = (a.upside_down().transposed().upside_down().transposed(), b.upside_down());
    }
    // SAFETY: the caller's promise.
    unsafe {
        b.fill(|row, col| value::<S>(job.alpha) * *b.at(row, col));
        substitute(a, b, job.diagonal);
    }
}

/// Solves the upper half of the unknowns, takes them out of the lower half, and solves that.
unsafe fn substitute<S: Arithmetic>(a: Strided<S>, b: Strided<S>, diagonal: Diagonal) {
    let (upper, lower) = (0..a.rows / 2, a.rows / 2..a.rows);
    // SAFETY: the caller's promise, and the two halves of `b` are apart.
    unsafe {
        if a.rows > 1 {
            let (solved, rest) = (b.rows(upper.clone()), b.rows(lower.clone()));
            substitute(a.rows(upper.clone()).cols(upper.clone()), solved, diagonal);
            let below = a.rows(lower.clone());
            S::gemm(S::zero() - S::one(), below.cols(upper), solved, S::one(), rest);
            substitute(below.cols(lower), rest, diagonal);
        } else if diagonal == Diagonal::NonUnit {
            b.fill(|_, col| S::divide(*b.at(0, col), *a.at(0, 0)));
        }
    }
}

/// Matrix `index` as numbers of type `S`: where it is, or widened or conjugated in `copy`.
unsafe fn readable<S: Arithmetic>(matrix: &Matrix, index: usize, copy: &mut Vec<S>) -> Strided<S> {
    if matrix.kind == S::KIND && matrix.op != Op::Adjoint {
        return Strided::new(matrix, index);
    }
    let [rows, cols] = matrix.shape();
    let copy = Strided::within(copy, rows, cols);
    // SAFETY: the caller's promise, and each arm reads the matrix as the type that it has.
    unsafe {
        copy.fill(|row, col| match matrix.kind {
            Kind::F16 => S::widen(f32::from(*Strided::<f16>::new(matrix, index).at(row, col))),
            Kind::Bf16 => S::widen(f32::from(*Strided::<bf16>::new(matrix, index).at(row, col))),
            _ => S::conjugate(*Strided::new(matrix, index).at(row, col)),
        });
    }
    copy
}

fn value<S: Arithmetic>(number: Number) -> S {
    bytemuck::pod_read_unaligned(&number.0[..size_of::<S>()])
}
