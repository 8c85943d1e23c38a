//! The matrix that a sum reads.

use hip_rt::{DeviceMatrix, Pod};

use crate::grid::PACK_BYTES;
use crate::layout::Layout;

/// A matrix, and whether each sum also replaces its first term.
pub enum Terms<'a, T> {
    Kept(&'a DeviceMatrix<T>),
    InPlace(&'a mut DeviceMatrix<T>),
}

impl<'a, T: Pod> Terms<'a, T> {
    pub fn matrix(&self) -> &DeviceMatrix<T> {
        match self {
            Self::Kept(matrix) => matrix,
            Self::InPlace(matrix) => matrix,
        }
    }

    pub fn layout(&self) -> Layout {
        let matrix = self.matrix();
        let (rows, cols) = (matrix.rows(), matrix.cols());
        Layout {
            rows,
            cols,
            pitch: if rows > 1 { matrix.pitch() } else { cols },
            size: size_of::<T>(),
            aligned: matrix.as_ptr().addr() % PACK_BYTES == 0,
        }
    }

    /// A kernel's `x` and `in_place`.
    pub fn arguments(self) -> (Option<&'a DeviceMatrix<T>>, Option<&'a mut DeviceMatrix<T>>) {
        match self {
            Self::Kept(matrix) => (Some(matrix), None),
            Self::InPlace(matrix) => (None, Some(matrix)),
        }
    }
}
