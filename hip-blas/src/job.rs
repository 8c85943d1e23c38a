//! Checked calls, as the back ends get them: row-major, with no size of zero.

use std::ffi::c_void;

use hip_rt::{Cause, bytemuck};

use crate::element::Kind;
use crate::{Diagonal, Scalar, Side, Triangle};

/// How a stored matrix enters a product.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Op {
    Plain,
    Transposed,
    /// Transposed and conjugated. Only complex matrices have it.
    Adjoint,
}

/// A matrix in memory, or the first of a batch.
#[derive(Clone, Copy, Debug)]
pub struct Matrix {
    pub address: *mut c_void,
    pub kind: Kind,
    /// As stored, like `cols`.
    pub rows: usize,
    pub cols: usize,
    /// In elements, like `stride`.
    pub pitch: usize,
    /// From one matrix of a batch to the next.
    pub stride: usize,
    pub op: Op,
}

// SAFETY: the address is only a number until a back end uses it, in the stream's order.
unsafe impl Send for Matrix {}
// SAFETY: as above.
unsafe impl Sync for Matrix {}

impl Matrix {
    /// A matrix without gaps.
    #[inline]
    pub fn dense(address: *mut c_void, kind: Kind, rows: usize, cols: usize) -> Self {
        Self { address, kind, rows, cols, pitch: cols, stride: 0, op: Op::Plain }
    }

    /// The rows and columns that it has in the product.
    #[inline]
    pub fn shape(&self) -> [usize; 2] {
        match self.op {
            Op::Plain => [self.rows, self.cols],
            Op::Transposed | Op::Adjoint => [self.cols, self.rows],
        }
    }

    /// The pitch to give a library. That of a single row means nothing, and may be too large.
    #[inline]
    pub fn leading(&self) -> usize {
        if self.rows > 1 { self.pitch } else { self.cols }
    }

    /// The elements from the first to the last of `count` matrices, gaps included.
    #[inline]
    pub fn span(&self, count: usize) -> usize {
        (count - 1) * self.stride + (self.rows - 1) * self.pitch + self.cols
    }

    /// The libraries align a complex number to its whole size, and Rust only to that of a part.
    #[inline]
    pub fn check_alignment(&self, name: &str) -> Result<(), Cause> {
        let size = self.kind.size();
        if self.address.addr() & (size - 1) == 0 {
            return Ok(());
        }
        let address = self.address;
        Err(Cause::Invalid(format!("`{name}` starts at {address:p}, not at a multiple of {size}")))
    }
}

/// A [`Scalar`] of any type, in the host's memory.
#[derive(Clone, Copy, Debug)]
#[repr(C, align(16))]
pub struct Number(pub [u8; 16]);

impl Number {
    pub fn new<S: Scalar>(value: S) -> Self {
        let mut bytes = [0; 16];
        bytes[..size_of::<S>()].copy_from_slice(bytemuck::bytes_of(&value));
        Self(bytes)
    }

    /// The 1 in which products of `kind` are summed.
    pub fn one(kind: Kind) -> Self {
        match kind {
            Kind::F64 | Kind::C64 => Self::new(1f64),
            _ => Self::new(1f32),
        }
    }
}

/// `c = alpha * a * b + beta * c`, for each of `count` matrices.
#[derive(Clone, Copy, Debug)]
pub struct Gemm {
    pub count: usize,
    pub alpha: Number,
    pub a: Matrix,
    pub b: Matrix,
    pub beta: Number,
    pub c: Matrix,
}

/// `c = alpha * a * aᵀ + beta * c`, in one triangle. `a` is no adjoint.
#[derive(Clone, Copy, Debug)]
pub struct Syrk {
    pub triangle: Triangle,
    pub alpha: Number,
    pub a: Matrix,
    pub beta: Number,
    pub c: Matrix,
}

/// `b = alpha * a⁻¹ * b`, or `b = alpha * b * a⁻¹`.
#[derive(Clone, Copy, Debug)]
pub struct Trsm {
    pub side: Side,
    pub triangle: Triangle,
    pub diagonal: Diagonal,
    pub alpha: Number,
    pub a: Matrix,
    pub b: Matrix,
}
