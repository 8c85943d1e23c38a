//! The size of a device.

use hip_rt::{Result, Stream};

use crate::Tuning;
use crate::grid::BLOCK;

/// All that the choice of a kernel takes from a device.
#[derive(Clone, Copy, Debug)]
pub struct Card {
    pub units: usize,
    /// The bytes of the cache that all units share.
    pub cache: usize,
    /// The blocks that run at once on a unit.
    pub blocks_per_unit: usize,
    pub tuning: Tuning,
}

impl Card {
    #[track_caller]
    pub fn of(stream: &Stream) -> Result<Self> {
        let (properties, tuning) = (stream.device().properties(), Tuning::of(stream.device())?);
        let threads = percent(tuning.resident_percent, properties.max_threads_per_unit);
        Ok(Self {
            units: properties.compute_units.max(1),
            cache: properties.l2_cache,
            blocks_per_unit: (threads / BLOCK).max(1),
            tuning,
        })
    }

    /// Whether so many bytes fit in the cache, so that latency counts for more than bandwidth.
    pub fn caches(&self, bytes: usize) -> bool {
        bytes <= percent(self.tuning.cache_percent, self.cache)
    }

    /// The blocks that run at once.
    pub fn resident_blocks(&self) -> usize {
        self.units * self.blocks_per_unit
    }

    /// The fewest blocks that keep the memory busy.
    pub fn busy_blocks(&self) -> usize {
        (self.resident_blocks() * self.tuning.busy_percent).div_ceil(100)
    }
}

pub fn percent(percent: usize, of: usize) -> usize {
    of * percent / 100
}
