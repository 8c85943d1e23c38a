//! The shape of a matrix in memory.

use crate::grid::PACK_BYTES;

/// All that the choice of a kernel takes from an operand.
#[derive(Clone, Copy, Debug)]
pub struct Layout {
    pub rows: usize,
    /// One if each row repeats a single element.
    pub cols: usize,
    /// Zero if all rows are the same.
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
        self.cols * self.size * if self.pitch == 0 { 1 } else { self.rows }
    }

    pub fn pitch_bytes(&self) -> usize {
        self.pitch * self.size
    }

    /// The bytes between two rows.
    pub fn gap_bytes(&self) -> usize {
        self.pitch.saturating_sub(self.cols) * self.size
    }

    /// The fewest rows that span a multiple of `bytes`, a power of two.
    pub fn period(&self, bytes: usize) -> usize {
        bytes >> self.pitch_bytes().trailing_zeros().min(bytes.ilog2())
    }
}
