//! Splits a product until each part fits a library's integers.

use std::ops::Range;

use hip_rt::Cause;
use hip_vendor::Failure;

use crate::job::{Gemm, Matrix, Number, Op};

/// The most that one call of a library takes.
#[derive(Debug)]
pub struct Limits {
    /// Rows, columns or pitch.
    pub size: usize,
    /// Elements from the first of an array to its last.
    pub span: usize,
    /// Matrices in a batch.
    pub count: usize,
}

impl Limits {
    #[inline]
    pub fn admit(&self, matrix: &Matrix, count: usize) -> bool {
        matrix.rows.max(matrix.leading()) <= self.size && matrix.span(count) <= self.span
    }

    pub fn refuse(&self, matrix: &Matrix, name: &str) -> Cause {
        let Matrix { rows, cols, pitch, .. } = matrix;
        let (what, most) = if matrix.span(1) > self.span {
            ("elements, gaps included", self.span)
        } else {
            ("rows, and a pitch of as many elements", self.size)
        };
        Cause::Shape(format!(
            "`{name}` is {rows} x {cols} with a pitch of {pitch}, but for this call the library \
             takes at most {most} {what}"
        ))
    }
}

/// A dimension of `c[m, n] = a[m, k] * b[k, n]`, or the batch.
#[derive(Clone, Copy, PartialEq)]
enum Axis {
    M,
    N,
    K,
    Batch,
}

type Run<'a> = dyn FnMut(&Gemm) -> Result<(), Failure> + 'a;

impl Gemm {
    /// Calls `run` with parts that together do this product, in the order in which they must run.
    #[inline]
    pub fn split(&self, limits: &Limits, run: &mut Run<'_>) -> Result<(), Failure> {
        if self.excess(limits).is_none() {
            return run(self);
        }
        // Nothing may be queued for a product that is refused further on.
        self.halve(limits, &mut |_| Ok(()))?;
        self.halve(limits, run)
    }

    fn halve(&self, limits: &Limits, run: &mut Run<'_>) -> Result<(), Failure> {
        let Some((axis, name, matrix)) = self.excess(limits) else { return run(self) };
        // A 16-bit `c` would round the sum of each part.
        if axis == Axis::K && self.c.kind.size() == 2 {
            return Err(limits.refuse(matrix, name).into());
        }
        let len = match axis {
            Axis::M => self.c.rows,
            Axis::N => self.c.cols,
            Axis::K => self.a.shape()[1],
            Axis::Batch => self.count,
        };
        // A power of two keeps the second part as well aligned as the first.
        let half = len.next_power_of_two() / 2;
        self.part(axis, 0..half).halve(limits, run)?;
        self.part(axis, half..len).halve(limits, run)
    }

    /// The axis to halve next, and the matrix that calls for it.
    #[inline]
    fn excess(&self, limits: &Limits) -> Option<(Axis, &'static str, &Matrix)> {
        let matrices = [
            ("c", &self.c, [Axis::M, Axis::N]),
            ("a", &self.a, [Axis::M, Axis::K]),
            ("b", &self.b, [Axis::K, Axis::N]),
        ];
        let too_large = |matrix| self.count > limits.count || !limits.admit(matrix, self.count);
        let (name, matrix, axes) = matrices.into_iter().find(|(_, matrix, _)| too_large(matrix))?;
        let splits_rows = (matrix.rows > 1) == (matrix.op == Op::Plain);
        let axis = if self.count > 1 { Axis::Batch } else { axes[usize::from(!splits_rows)] };
        Some((axis, name, matrix))
    }

    fn part(mut self, axis: Axis, range: Range<usize>) -> Self {
        match axis {
            Axis::M => [&mut self.a, &mut self.c].into_iter().for_each(|m| m.keep(0, &range)),
            Axis::N => [&mut self.b, &mut self.c].into_iter().for_each(|m| m.keep(1, &range)),
            Axis::K => {
                self.a.keep(1, &range);
                self.b.keep(0, &range);
                if range.start > 0 {
                    self.beta = Number::one(self.a.kind);
                }
            }
            Axis::Batch => {
                for matrix in [&mut self.a, &mut self.b, &mut self.c] {
                    matrix.skip(range.start * matrix.stride);
                }
                self.count = range.len();
            }
        }
        self
    }
}

impl Matrix {
    /// Keeps a range of the rows (0) or columns (1) that it has in the product.
    fn keep(&mut self, axis: usize, range: &Range<usize>) {
        if (axis == 0) == (self.op == Op::Plain) {
            self.skip(range.start * self.pitch);
            self.rows = range.len();
        } else {
            self.skip(range.start);
            self.cols = range.len();
        }
    }

    fn skip(&mut self, elements: usize) {
        self.address = self.address.wrapping_byte_add(elements * self.kind.size());
    }
}

#[cfg(all(test, platform = "cpu"))]
mod tests {
    use super::*;
    use crate::backend::multiply;
    use crate::element::Kind;

    /// Small whole numbers, whose sums are exact in any order.
    fn random(
        rng: &mut fastrand::Rng,
        count: usize,
        shape: [usize; 2],
        op: Op,
    ) -> (Vec<f64>, Matrix) {
        let [rows, cols] = if op == Op::Plain { shape } else { [shape[1], shape[0]] };
        let pitch = cols + rng.usize(..4);
        let stride = rows * pitch + rng.usize(..3);
        let mut values: Vec<_> = (0..count * stride).map(|_| f64::from(rng.i8(..))).collect();
        let dense = Matrix::dense(values.as_mut_ptr().cast(), Kind::F64, rows, cols);
        (values, Matrix { pitch, stride, op, ..dense })
    }

    #[test]
    fn parts_keep_to_the_limits_and_give_the_whole() {
        let mut rng = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let [count, m, n, k] = [4, 9, 9, 9].map(|most| rng.usize(1..most));
            let [op_a, op_b] = [(); 2].map(|()| [Op::Plain, Op::Transposed][rng.usize(..2)]);
            let (_a, a) = random(&mut rng, count, [m, k], op_a);
            let (_b, b) = random(&mut rng, count, [k, n], op_b);
            let (whole, c) = random(&mut rng, count, [m, n], Op::Plain);
            let mut parts = whole.clone();
            let mut job = Gemm { count, alpha: Number::new(2.0), a, b, beta: Number::new(3.0), c };
            // SAFETY: the job describes the three vectors.
            unsafe { multiply(&job) };

            job.c.address = parts.as_mut_ptr().cast();
            let limits = Limits { size: rng.usize(1..12), span: rng.usize(1..150), count: 2 };
            let mut run = |part: &Gemm| {
                assert!(part.count <= limits.count);
                for matrix in [part.a, part.b, part.c] {
                    assert!(matrix.rows.max(matrix.cols).max(matrix.leading()) <= limits.size);
                    assert!(matrix.span(part.count) <= limits.span);
                }
                // SAFETY: as above.
                unsafe { multiply(part) };
                Ok(())
            };
            job.split(&limits, &mut run).unwrap();
            assert_eq!(parts, whole, "{job:?} within {limits:?}");
        }
    }

    #[test]
    fn sums_are_not_split_into_a_16_bit_result() {
        let matrix = |rows, cols| Matrix::dense(std::ptr::null_mut(), Kind::F16, rows, cols);
        let one = Number::one(Kind::F16);
        let (a, b, c) = (matrix(2, 9), matrix(9, 2), matrix(2, 2));
        let job = Gemm { count: 1, alpha: one, a, b, beta: one, c };
        let limits = Limits { size: 99, span: 17, count: 1 };
        let failure = job.split(&limits, &mut |_| panic!("a part was queued")).unwrap_err();
        let message = hip_rt::Error::from(failure).to_string();
        assert!(message.contains("`b` is 9 x 2") && message.contains("at most 17"), "{message}");
    }
}
