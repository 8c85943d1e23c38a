use std::ops::Range;

use matrixmultiply::CGemmOption::Standard;
use num_complex::Complex;

use crate::Scalar;
use crate::job::{Matrix, Op};

/// A matrix in the host's memory with any steps, negative ones too.
#[derive(Clone, Copy)]
pub struct Strided<T> {
    first: *mut T,
    pub rows: usize,
    pub cols: usize,
    down: isize,
    across: isize,
}

impl<T: Copy> Strided<T> {
    /// Matrix `index` of a batch, transposed if it asks for that, but not conjugated.
    pub fn new(matrix: &Matrix, index: usize) -> Self {
        let first = matrix.address.cast::<T>().wrapping_add(index * matrix.stride);
        let down = matrix.leading() as isize;
        let stored = Self { first, rows: matrix.rows, cols: matrix.cols, down, across: 1 };
        if matrix.op == Op::Plain { stored } else { stored.transposed() }
    }

    /// A dense matrix in `storage`, which is sized for it.
    pub fn within(storage: &mut Vec<T>, rows: usize, cols: usize) -> Self
    where
        T: Scalar,
    {
        storage.resize(rows * cols, T::zero());
        Self { first: storage.as_mut_ptr(), rows, cols, down: cols as isize, across: 1 }
    }

    pub fn at(self, row: usize, col: usize) -> *mut T {
        self.first.wrapping_offset(row as isize * self.down + col as isize * self.across)
    }

    pub fn transposed(self) -> Self {
        Self { rows: self.cols, cols: self.rows, down: self.across, across: self.down, ..self }
    }

    pub fn upside_down(self) -> Self {
        Self { first: self.at(self.rows - 1, 0), down: -self.down, ..self }
    }

    pub fn rows(self, range: Range<usize>) -> Self {
        Self { first: self.at(range.start, 0), rows: range.len(), ..self }
    }

    pub fn cols(self, range: Range<usize>) -> Self {
        self.transposed().rows(range).transposed()
    }

    /// # Safety
    ///
    /// The matrix may be written.
    pub unsafe fn fill(self, value: impl Fn(usize, usize) -> T) {
        for row in 0..self.rows {
            for col in 0..self.cols {
                // SAFETY: the caller's promise.
                unsafe { *self.at(row, col) = value(row, col) };
            }
        }
    }
}

/// What differs between real and complex numbers.
pub trait Arithmetic: Scalar {
    fn widen(value: f32) -> Self;

    fn conjugate(self) -> Self {
        self
    }

    fn divide(self, divisor: Self) -> Self {
        self / divisor
    }

    /// # Safety
    ///
    /// The shapes agree, `a` and `b` may be read, and `c` may be written and overlaps neither.
    unsafe fn gemm(alpha: Self, a: Strided<Self>, b: Strided<Self>, beta: Self, c: Strided<Self>);
}

macro_rules! gemm {
    ($function:ident($($option:ident),*)) => {
        #[rustfmt::skip]
        unsafe fn gemm(alpha: Self, a: Strided<Self>, b: Strided<Self>, beta: Self, c: Strided<Self>) {
            use hip_rt::bytemuck::cast;
            // SAFETY: the caller's promise. A complex number is laid out as the array of its parts.
            unsafe {
                matrixmultiply::$function(
                    $($option,)* c.rows, a.cols, c.cols,
                    cast(alpha), a.first.cast(), a.down, a.across, b.first.cast(), b.down, b.across,
                    cast(beta), c.first.cast(), c.down, c.across,
                )
            }
        }
    };
}

macro_rules! arithmetic {
    ($real:ty, $real_gemm:ident, $complex_gemm:ident) => {
        impl Arithmetic for $real {
            gemm!($real_gemm());

            fn widen(value: f32) -> Self {
                value.into()
            }
        }

        impl Arithmetic for Complex<$real> {
            gemm!($complex_gemm(Standard, Standard));

            fn widen(value: f32) -> Self {
                <$real>::from(value).into()
            }

            fn conjugate(self) -> Self {
                self.conj()
            }

            /// `/` would overflow in the square of a large divisor.
            fn divide(self, divisor: Self) -> Self {
                self.fdiv(divisor)
            }
        }
    };
}

arithmetic!(f32, sgemm, cgemm);
arithmetic!(f64, dgemm, zgemm);
