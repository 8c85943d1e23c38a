//! Keeps the blocks of dropped buffers, because `hipFree` stalls every stream of the device.

use std::collections::VecDeque;
use std::ffi::c_void;
use std::ptr;
use std::sync::Mutex;

use crate::error::Step;
use crate::{Cause, Device, Status, lock};

/// Bounds the search for a block.
const MAX_BLOCKS: usize = 1024;

/// One whole `hipMalloc` allocation, as MPI and IPC need.
pub(crate) struct Block {
    pub address: *mut c_void,
    pub bytes: usize,
    /// Whether its users promise to leave it all zeros.
    counters: bool,
    device: Device,
}

// SAFETY: the address is only passed to HIP, which takes it from any thread.
unsafe impl Send for Block {}
// SAFETY: as above.
unsafe impl Sync for Block {}

impl Block {
    pub fn new(device: Device, bytes: usize, counters: bool) -> Step<Self> {
        let mut address = ptr::null_mut();
        // SAFETY: `address` is writable.
        device.allocate(bytes, || unsafe { call!(hipMalloc(&mut address, bytes)) })?;
        Ok(Self { address, bytes, counters, device })
    }

    fn fits(&self, bytes: usize, counters: bool) -> bool {
        // Only the bytes asked for are known to be zero, so counters need their exact size.
        let slack = if counters { 0 } else { bytes / 8 };
        self.counters == counters && (bytes..=bytes + slack).contains(&self.bytes)
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        // SAFETY: the block is ours, and `hipFree` waits for the work that still uses it.
        let _ = self.device.run(|| unsafe { call!(hipFree(self.address)) });
    }
}

/// Where a freed block may still be in use. Later work there queues behind that use.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Place {
    pub stream: usize,
    /// Keeps the sides of an overlap from sharing a block, which would put them in sequence.
    pub lane: usize,
}

struct Entry {
    block: Block,
    /// `None` once the block is idle.
    place: Option<Place>,
}

pub(crate) struct Cache(Mutex<Shelf>);

struct Shelf {
    /// Oldest first.
    entries: VecDeque<Entry>,
    bytes: usize,
    limit: usize,
}

impl Cache {
    pub fn new(limit: usize) -> Self {
        Self(Mutex::new(Shelf { entries: VecDeque::new(), bytes: 0, limit }))
    }

    pub fn bytes(&self) -> usize {
        lock(&self.0).bytes
    }

    pub fn take(&self, bytes: usize, counters: bool, place: Place) -> Option<Block> {
        let mut shelf = lock(&self.0);
        let index = shelf.entries.iter().rposition(|entry| {
            entry.place.is_none_or(|used| used == place) && entry.block.fits(bytes, counters)
        })?;
        shelf.remove(index)
    }

    pub fn put(&self, block: Block, place: Place) {
        let mut shelf = lock(&self.0);
        if block.bytes > shelf.limit {
            drop(shelf);
            return drop(block);
        }
        shelf.bytes += block.bytes;
        shelf.entries.push_back(Entry { block, place: Some(place) });
        let limit = shelf.limit;
        let evicted = shelf.trim(limit);
        // Freeing waits for the device, so it happens outside the lock.
        drop(shelf);
        drop(evicted);
    }

    /// Offers every stream the blocks of one that has finished for good.
    pub fn release(&self, stream: usize) {
        for entry in &mut lock(&self.0).entries {
            entry.place.take_if(|place| place.stream == stream);
        }
    }

    /// Frees every block, and tells whether there was one.
    pub fn empty(&self) -> bool {
        let evicted = lock(&self.0).trim(0);
        !evicted.is_empty()
    }
}

impl Shelf {
    fn remove(&mut self, index: usize) -> Option<Block> {
        let block = self.entries.remove(index)?.block;
        self.bytes -= block.bytes;
        Some(block)
    }

    fn trim(&mut self, limit: usize) -> Vec<Block> {
        let mut evicted = Vec::new();
        while self.bytes > limit || self.entries.len() > MAX_BLOCKS {
            evicted.extend(self.remove(0));
        }
        evicted
    }
}

impl Device {
    /// Returns the memory of dropped buffers to the driver, for another library or process to
    /// have. hip-rt does this by itself before it reports a lack of memory, and when the device's
    /// last stream goes.
    pub fn empty_cache(&self) {
        self.0.cache.empty();
    }

    /// Sets how many bytes of dropped buffers are kept for reuse. The default is an eighth of the
    /// card's memory.
    pub fn set_cache_limit(&self, bytes: usize) {
        let mut shelf = lock(&self.0.cache.0);
        shelf.limit = bytes;
        let evicted = shelf.trim(bytes);
        drop(shelf);
        drop(evicted);
    }

    /// Makes a call that needs memory, and repeats it with the cache emptied if there was none.
    pub(crate) fn with_room(self, mut call: impl FnMut() -> Step) -> Step {
        self.run(|| match call() {
            Err(Cause::Call { status: Status::OUT_OF_MEMORY, .. }) if self.0.cache.empty() => {
                call()
            }
            result => result,
        })
    }

    /// [`Self::with_room`], with the size in the error.
    pub(crate) fn allocate(self, bytes: usize, call: impl FnMut() -> Step) -> Step {
        self.with_room(call).map_err(|cause| match cause {
            Cause::Call { call, status: Status::OUT_OF_MEMORY } => {
                Cause::OutOfMemory { call, bytes }
            }
            other => other,
        })
    }
}
