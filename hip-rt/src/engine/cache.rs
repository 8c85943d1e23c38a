//! Keeps the blocks of dropped buffers, because allocating and freeing are slow.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex};

use super::freeing::Freeing;
use super::lock;
use super::marker::Marker;
use crate::raw::memory::Block;
use crate::raw::process;

/// Bounds the search for a block.
const MAX_BLOCKS: usize = 1024;
const MAX_QUERIES: usize = 4;

/// A raw stream of a stream. Later work there queues behind a dropped block's last use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Place {
    pub stream: usize,
    /// Keeps the sides of an overlap from sharing a block, which would put them in sequence.
    pub side: usize,
}

/// What may still be using a cached block.
pub enum LastUse {
    Over,
    /// For device memory, which only queued work touches.
    At(Place),
    /// For pinned memory, which the host writes at once.
    Before(Arc<Marker>),
}

/// What a new buffer asks of a block.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Size {
    /// Whether its users promise to leave it all zeros.
    pub counters: bool,
    pub bytes: usize,
}

impl Size {
    pub fn plain(bytes: usize) -> Self {
        Self { counters: false, bytes }
    }

    /// The blocks that serve. Only the bytes asked for are known to be zero, so counters need
    /// their exact size.
    pub fn fitting(self) -> std::ops::RangeInclusive<Self> {
        let slack = if self.counters { 0 } else { self.bytes / 8 };
        self..=Self { bytes: self.bytes + slack, ..self }
    }
}

struct Entry {
    block: Block,
    size: Size,
    last_use: LastUse,
}

pub struct Cache {
    list: Mutex<FreeList>,
    freeing: &'static Freeing,
}

struct FreeList {
    /// Oldest first.
    entries: VecDeque<Entry>,
    bytes: usize,
    limit: usize,
}

impl Cache {
    pub fn new(limit: usize, freeing: &'static Freeing) -> Self {
        Self { list: Mutex::new(FreeList { entries: VecDeque::new(), bytes: 0, limit }), freeing }
    }

    pub fn bytes(&self) -> usize {
        lock(&self.list).bytes
    }

    /// A device block that is idle, or whose last use was at `place`. The newest is the likeliest to
    /// be in the device's L2.
    pub fn take(&self, size: Size, place: Place) -> Option<Block> {
        let (mut list, fitting) = (lock(&self.list), size.fitting());
        let index = list.entries.iter().rposition(|entry| {
            let elsewhere = matches!(entry.last_use, LastUse::At(used) if used != place);
            fitting.contains(&entry.size) && !elsewhere
        })?;
        list.remove(index)
    }

    /// A pinned block that is idle. The oldest is the likeliest to be.
    pub fn take_idle(&self, size: Size) -> Option<Block> {
        let (mut list, fitting) = (lock(&self.list), size.fitting());
        for _ in 0..MAX_QUERIES {
            let index = list.entries.iter().position(|entry| fitting.contains(&entry.size))?;
            match &list.entries[index].last_use {
                LastUse::Before(marker) if !matches!(marker.is_done(), Ok(true)) => {
                    // Those of a stream that is stuck must not hide the others.
                    let busy = list.entries.remove(index)?;
                    list.entries.push_back(busy);
                }
                _ => return list.remove(index),
            }
        }
        None
    }

    /// Keeps a block, or has it freed. This never waits for the device.
    pub fn put(&self, block: Block, counters: bool, last_use: LastUse) {
        if process::check().is_err() {
            return;
        }
        let mut list = lock(&self.list);
        if block.bytes > list.limit {
            return self.freeing.push(block);
        }
        list.bytes += block.bytes;
        let size = Size { counters, bytes: block.bytes };
        list.entries.push_back(Entry { block, size, last_use });
        let limit = list.limit;
        self.trim(&mut list, limit);
    }

    /// Offers every stream the blocks of one that has finished for good.
    pub fn release(&self, stream: usize) {
        for entry in &mut lock(&self.list).entries {
            if matches!(entry.last_use, LastUse::At(place) if place.stream == stream) {
                entry.last_use = LastUse::Over;
            }
        }
    }

    pub fn set_limit(&self, limit: usize) {
        let mut list = lock(&self.list);
        list.limit = limit;
        self.trim(&mut list, limit);
    }

    pub fn evict_all(&self) {
        self.trim(&mut lock(&self.list), 0);
    }

    /// Blocks change hands under the lock, so a thread that is short of memory finds each one
    /// either in the list or in [`Freeing`].
    fn trim(&self, list: &mut FreeList, limit: usize) {
        while list.bytes > limit || list.entries.len() > MAX_BLOCKS {
            self.freeing.push(list.remove(0).expect("the list is not empty"));
        }
    }
}

impl FreeList {
    fn remove(&mut self, index: usize) -> Option<Block> {
        let block = self.entries.remove(index)?.block;
        self.bytes -= block.bytes;
        Some(block)
    }
}
