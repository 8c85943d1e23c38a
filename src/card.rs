//! The size of a device.

use hip_rt::{PLATFORM, Stream};

use crate::grid::{BATCH, BLOCK};
use crate::layout::Layout;

/// All that the choice of a kernel takes from a device's properties.
#[derive(Clone, Copy, Debug)]
pub struct Card {
    pub units: usize,
    /// The bytes of the cache that all units share.
    pub cache: usize,
    /// The blocks of a sum kernel that run at once on a unit.
    pub blocks_per_unit: usize,
    /// The packs that a thread takes of a long row.
    pub lane_packs: usize,
}

impl Card {
    pub fn of(stream: &Stream) -> Self {
        /// No sum kernel takes more shared memory than this.
        const SHARED_BYTES: usize = 16 << 10;
        let properties = stream.device().properties();
        // Their registers allow half of a unit's threads.
        let by_threads = properties.max_threads_per_unit / 2 / BLOCK;
        let by_shared = properties.shared_per_unit / SHARED_BYTES;
        Self {
            units: properties.compute_units.max(1),
            cache: properties.l2_cache,
            blocks_per_unit: by_threads.min(by_shared).max(1),
            // On a card, blocks that read so little end in the order in which they start, which
            // keeps its reads close together. A CPU switches threads at each shuffle.
            lane_packs: if PLATFORM == "cpu" { 64 } else { 3 } * BATCH,
        }
    }

    /// Whether the matrix fits in the cache, so that latency counts for more than bandwidth.
    pub fn caches(&self, layout: Layout) -> bool {
        layout.bytes() <= self.cache
    }

    /// The blocks that run at once.
    pub fn resident_blocks(&self) -> usize {
        self.units * self.blocks_per_unit
    }

    /// The fewest blocks that keep the memory busy.
    pub fn busy_blocks(&self) -> usize {
        self.resident_blocks().div_ceil(2)
    }

    /// Whether so many equal blocks keep the memory busy to the end: they all run at once, or
    /// are so many that the last few hardly count.
    pub fn is_filled_by(&self, blocks: usize) -> bool {
        let resident = self.resident_blocks();
        (self.busy_blocks()..=resident).contains(&blocks) || blocks >= resident * 5 / 2
    }
}
