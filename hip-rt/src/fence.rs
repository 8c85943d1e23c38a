//! What keeps the host and the device from using pinned or managed memory at once.

use std::sync::Mutex;
use std::sync::atomic::{AtomicIsize, Ordering};

use crate::error::Step;
use crate::lane::Handle;
use crate::marker::Marker;
use crate::pages::{HostKind, Pages};
use crate::{Cause, Device, Stream, lock};

/// [`HostMemory::borrows`] while the host writes.
const WRITING: isize = -1;

pub(crate) struct HostMemory {
    pub pages: Pages,
    /// Recorded after each piece of work that uses the memory.
    fence: Marker,
    /// Keeps the fence's stream alive, which after a move need not be the buffer's.
    fenced_on: Mutex<Option<Stream>>,
    /// The host's readers, or [`WRITING`]. Borrows begin under the stream's lock, where work is
    /// checked and queued.
    borrows: AtomicIsize,
}

impl HostMemory {
    pub fn new(device: Device, kind: HostKind, bytes: usize) -> Step<Self> {
        Ok(Self {
            pages: Pages::new(device, kind, bytes)?,
            fence: Marker::untimed(device)?,
            fenced_on: Mutex::default(),
            borrows: AtomicIsize::new(0),
        })
    }

    /// Refuses work that would race with a borrow by the host. Only a graph's replay or a
    /// forgotten guard gets this far: the borrow checker stops the rest.
    pub fn admit(&self, writes: bool) -> Step {
        match self.borrows.load(Ordering::Acquire) {
            0 => Ok(()),
            1.. if !writes => Ok(()),
            _ => Err(Cause::InUse("the host holds the buffer; drop its `read` or `write` guard")),
        }
    }

    /// Moves the fence behind the work so far on this lane of `stream`, or else waits for that work.
    pub fn guard(&self, stream: &Stream, lane: Handle) -> Step {
        self.fence.guard(lane)?;
        let mut fenced_on = lock(&self.fenced_on);
        if fenced_on.as_ref() != Some(stream) {
            *fenced_on = Some(stream.clone());
        }
        Ok(())
    }

    /// Waits until the device is done with the memory.
    pub fn wait(&self) -> Step {
        // Another thread may queue a read meanwhile, and move the fence on.
        let _alive = lock(&self.fenced_on).clone();
        self.fence.finish()
    }

    /// Begins a borrow, which the caller has from the borrow checker: a count that says otherwise
    /// is left from a forgotten guard.
    pub fn borrow(&self, writes: bool) -> Borrow<'_> {
        let next = |now: isize| Some(if writes { WRITING } else { now.max(0).saturating_add(1) });
        let _ = self.borrows.fetch_update(Ordering::AcqRel, Ordering::Acquire, next);
        Borrow { borrows: &self.borrows, share: if writes { WRITING } else { 1 } }
    }
}

/// One count in [`HostMemory::borrows`].
pub(crate) struct Borrow<'a> {
    borrows: &'a AtomicIsize,
    share: isize,
}

impl Drop for Borrow<'_> {
    fn drop(&mut self) {
        self.borrows.fetch_sub(self.share, Ordering::Release);
    }
}
