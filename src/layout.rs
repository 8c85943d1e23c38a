//! The shape of a matrix in memory.

use crate::grid::PACK_BYTES;

/// All that the choice of a kernel takes from a matrix.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub rows: usize,
    pub cols: usize,
    pub pitch: usize,
    /// The bytes of an element.
    pub size: usize,
    /// Whether the first element starts a pack.
    pub aligned: bool,
}

impl Layout {
    /// The elements in a pack.
    pub fn pack(&self) -> usize {
        PACK_BYTES / self.size
    }

    pub fn bytes(&self) -> usize {
        self.rows * self.cols * self.size
    }

    /// The fewest rows that span a multiple of `bytes`, a power of two.
    pub fn period(&self, bytes: usize) -> usize {
        bytes >> (self.pitch * self.size).trailing_zeros().min(bytes.ilog2())
    }

    /// The transpose, if it lies in memory as a row-major matrix too.
    pub fn transposed(&self) -> Option<Self> {
        (self.rows == 1 || self.pitch == 1).then_some(Self {
            rows: self.cols,
            cols: self.rows,
            pitch: self.rows,
            ..*self
        })
    }

    /// Whether the gaps between rows are too small for the memory to skip.
    pub fn is_dense(&self) -> bool {
        const BURST_BYTES: usize = 64;
        (self.pitch - self.cols) * self.size < BURST_BYTES
    }
}
