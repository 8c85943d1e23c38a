//! What the workers of one checked launch share.

use super::abi::{Access, EPOCH_SHIFT, LINE_COUNT, Region, Signals, Stamp, Store, place};
use super::shadow::{Kept, Shadow};
use super::zeroed::Zeroed;
use crate::memory::Allocation;
use parking_lot::Mutex;
use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// Blocks past this many share their numbers, which can only hide a race.
const MAX_BLOCK_BITS: u32 = EPOCH_SHIFT - 3;

pub struct Record {
    /// How many bits of a time count a block's ticks.
    pub tick_bits: u32,
    /// By block.
    pub signals: Zeroed<Signals>,
    /// By worker.
    stores: Box<[Store]>,
    workers: AtomicUsize,
    /// By the allocation's start.
    shadows: Mutex<BTreeMap<usize, (Arc<Allocation>, Shadow)>>,
    /// The number of each file name's address and line.
    lines: Mutex<BTreeMap<(usize, u32), usize>>,
}

impl Record {
    /// `None` if the system has no room.
    pub fn new(blocks: u64, workers: usize) -> Option<Self> {
        let block_bits = blocks.min(1 << MAX_BLOCK_BITS).next_power_of_two().ilog2();
        Some(Self {
            tick_bits: EPOCH_SHIFT - block_bits,
            // SAFETY: signals are two numbers.
            signals: unsafe { Zeroed::new(1 << block_bits) }?,
            stores: (0..workers).map(|_| Store::default()).collect(),
            workers: AtomicUsize::new(0),
            shadows: Mutex::default(),
            lines: Mutex::default(),
        })
    }

    /// The place of one more worker.
    pub fn join(&self) -> &Store {
        &self.stores[self.workers.fetch_add(1, Ordering::AcqRel)]
    }

    /// The places of the workers that have joined.
    pub fn stores(&self) -> &[Store] {
        &self.stores[..self.workers.load(Ordering::Acquire)]
    }

    /// Gives `region` of `allocation` its cells. `None` if the system has no room.
    pub fn cover(&self, allocation: &Arc<Allocation>, region: Region) -> Option<Region> {
        let (mut shadows, start) = (self.shadows.lock(), allocation.data.start);
        let (_, shadow) = match shadows.entry(start) {
            Entry::Occupied(entry) => entry.into_mut(),
            Entry::Vacant(entry) => entry.insert((allocation.clone(), Shadow::take(allocation)?)),
        };
        let written = allocation.written.span();
        let fresh = region.start < written.start || written.end < region.start + region.size;
        Some(Region { fresh, ..shadow.cover(region) })
    }

    /// Leaves the shadows for later launches, once all workers have ended.
    pub fn finish(&self) {
        for (allocation, shadow) in std::mem::take(&mut *self.shadows.lock()).into_values() {
            if let Some(_alive) = allocation.hold() {
                *allocation.shadow.lock() = Kept::Here(shadow);
            }
        }
    }

    pub fn number(&self, access: &Access) -> usize {
        let mut lines = self.lines.lock();
        let next = lines.len().min(LINE_COUNT - 1);
        *lines.entry((access.file() as usize, access.line)).or_insert(next)
    }

    /// The file and line of a stamp.
    pub fn place(&self, stamp: Stamp) -> String {
        let lines = self.lines.lock();
        let found = lines.iter().find(|&(_, &it)| it == stamp.line() && it < LINE_COUNT - 1);
        // SAFETY: the names come from this launch's kernel.
        let text = found.map(|(&(file, line), _)| unsafe { place(file as _, line) });
        text.unwrap_or_else(|| "an unknown line".to_owned())
    }

    /// A stamp's block, and its tick there.
    pub fn split(&self, stamp: Stamp) -> (usize, u64) {
        ((stamp.time() >> self.tick_bits) as usize, stamp.time() % (1 << self.tick_bits))
    }
}
