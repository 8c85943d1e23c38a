//! Pinned and managed memory, and what keeps the host and the device from using it at once.

use std::ffi::c_void;
use std::ptr;
use std::sync::atomic::{AtomicIsize, Ordering};
use std::sync::{Arc, Mutex, PoisonError};

use super::cache::{LastUse, Size};
use super::device::Device;
use super::lock;
use super::marker::Marker;
use crate::raw::memory::{Block, Kind};
use crate::raw::{Cause, Result, process};

/// [`HostMemory::borrows`] while the host writes.
const WRITING: isize = -1;

pub struct HostMemory {
    pub kind: Kind,
    /// None if it is empty.
    block: Option<Block>,
    device: &'static Device,
    /// Follows the last work that used the memory.
    fence: Mutex<Option<Arc<Marker>>>,
    /// The host's readers, or [`WRITING`].
    borrows: AtomicIsize,
}

impl HostMemory {
    /// Memory that no work is using, with unspecified contents.
    pub fn uninit(device: &'static Device, kind: Kind, bytes: usize) -> Result<Self> {
        process::check()?;
        let mut block = None;
        if kind == Kind::Host {
            block = device.pinned_cache.take_idle(Size::plain(bytes));
        }
        if block.is_none() && bytes > 0 {
            block = Some(device.allocate(kind, bytes)?);
        }
        Ok(Self { kind, block, device, fence: Mutex::default(), borrows: AtomicIsize::new(0) })
    }

    /// Null if it is empty.
    pub fn address(&self) -> *mut c_void {
        self.block.as_ref().map_or(ptr::null_mut(), |block| block.address)
    }

    /// Refuses work that would race with a borrow by the host. Only a graph's replay or a
    /// forgotten guard gets this far: the borrow checker stops the rest.
    pub fn admit(&self, writes: bool) -> Result {
        match self.borrows.load(Ordering::Acquire) {
            0 => Ok(()),
            1.. if !writes => Ok(()),
            _ => Err(Cause::InUse("the host holds the buffer; drop its `read` or `write` guard")),
        }
    }

    /// `marker` must follow all work that has used the memory.
    pub fn move_fence(&self, marker: &Arc<Marker>) {
        *lock(&self.fence) = Some(Arc::clone(marker));
    }

    /// Waits until the device is done with the memory.
    pub fn wait(&self) -> Result {
        let fence = lock(&self.fence).clone();
        fence.map_or(Ok(()), |marker| marker.finish())
    }

    /// Begins a borrow, which the caller has from the borrow checker: a count that says otherwise
    /// is left from a forgotten guard.
    pub fn borrow(&self, writes: bool) -> Borrow<'_> {
        let next = |now: isize| Some(if writes { WRITING } else { now.max(0).saturating_add(1) });
        let _ = self.borrows.fetch_update(Ordering::AcqRel, Ordering::Acquire, next);
        Borrow { borrows: &self.borrows, share: if writes { WRITING } else { 1 } }
    }
}

impl Drop for HostMemory {
    fn drop(&mut self) {
        let fence = self.fence.get_mut().unwrap_or_else(PoisonError::into_inner).take();
        match self.block.take() {
            Some(block) if self.kind == Kind::Host => {
                let last_use = fence.map_or(LastUse::Over, LastUse::Before);
                self.device.pinned_cache.put(block, false, last_use);
            }
            // A used managed block has migrated, so it is not kept.
            Some(block) => self.device.freeing.push(block),
            None => {}
        }
    }
}

/// One count in [`HostMemory::borrows`].
pub struct Borrow<'a> {
    borrows: &'a AtomicIsize,
    share: isize,
}

impl Drop for Borrow<'_> {
    fn drop(&mut self) {
        self.borrows.fetch_sub(self.share, Ordering::Release);
    }
}
