//! Kernels that only move elements see them as words of 1, 2, 4, 8 or 16 bytes.

use hip_rt::{DeviceMatrix, Pod};

use crate::grid::PACK_BYTES;

/// The bytes of the widest word that divides all these sizes and addresses.
pub fn widest(bytes: impl IntoIterator<Item = usize>) -> usize {
    1 << bytes.into_iter().fold(PACK_BYTES, |all, each| all | each).trailing_zeros()
}

/// The bytes from a row to the next, or zero if there is no next.
pub fn pitch_bytes<T: Pod>(matrix: &DeviceMatrix<T>) -> usize {
    if matrix.rows() > 1 { matrix.pitch() * size_of::<T>() } else { 0 }
}

/// The instance of a kernel for words of so many bytes.
macro_rules! instance {
    ($kernel:ident, $bytes:expr) => {
        match $bytes {
            1 => kernels::$kernel::kernel::<u8>(),
            2 => kernels::$kernel::kernel::<u16>(),
            4 => kernels::$kernel::kernel::<u32>(),
            8 => kernels::$kernel::kernel::<u64>(),
            _ => kernels::$kernel::kernel::<kernels::WideWord>(),
        }
    };
}

pub(crate) use instance;
