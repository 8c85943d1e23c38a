//! The shape of every launch. kernels/grid.hpp is the device's side of it.

use hip_rt::Launch;

use crate::kernels;

/// Threads in a block.
pub const BLOCK: usize = kernels::BLOCK as usize;
/// Loads that a thread issues before it uses the first.
pub const BATCH: usize = kernels::BATCH as usize;
/// The most batches that a thread adds in a chain, which bounds the error of a sum of doubles.
pub const LONGEST_CHAIN: usize = 512;
/// Bytes that a thread loads or stores at once.
pub const PACK_BYTES: usize = 16;
/// Bytes in a cache line.
pub const LINE_BYTES: usize = 128;

/// At least `count` blocks, on two axes if one cannot hold their threads.
pub fn blocks(count: usize) -> Launch {
    const MOST_ON_AN_AXIS: usize = u32::MAX as usize / BLOCK;
    let height = count.div_ceil(MOST_ON_AN_AXIS).max(1);
    Launch::new((count.div_ceil(height), height), BLOCK)
}

/// Enough blocks to write `len` elements at `packs` packs a thread.
pub fn writing<T>(len: usize, packs: usize) -> Launch {
    blocks(len.div_ceil(BLOCK * packs * PACK_BYTES / size_of::<T>()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_grid_covers_its_blocks_with_under_2_to_the_32_threads_on_an_axis() {
        for count in [0, 1, (1 << 24) - 1, 1 << 24, (1 << 25) + 1, 1 << 31] {
            let [x, y, _] = blocks(count).grid.0;
            assert!((count..count + y).contains(&(x * y)), "{count}: {x} x {y}");
            assert!(x * BLOCK < 1 << 32 && y < 1 << 16, "{count}: {x} x {y}");
        }
    }
}
