//! Memory that both the host and the device reach, and what keeps them from doing so at once.

use std::ffi::c_void;
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicIsize, Ordering};

use crate::error::Step;
use crate::lane::Handle;
use crate::{Cause, Device, Event};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum HostKind {
    Pinned,
    Managed,
}

/// [`HostMemory::borrows`] while the host writes.
const WRITING: isize = -1;

pub(crate) struct HostMemory {
    pub kind: HostKind,
    address: *mut c_void,
    device: Device,
    /// Recorded after each piece of work that uses the memory.
    fence: Event,
    /// The host's readers, or [`WRITING`]. Borrows begin under the stream's lock, where work is
    /// checked and queued.
    borrows: AtomicIsize,
}

// SAFETY: the memory is reached only under the fence and the borrow count.
unsafe impl Send for HostMemory {}
// SAFETY: as above.
unsafe impl Sync for HostMemory {}

impl HostMemory {
    /// New memory, all zeros.
    pub fn new(device: Device, kind: HostKind, bytes: usize) -> Step<Self> {
        let fence = Event::new(device, hip_sys::hipEventDisableTiming)?;
        let mut address = ptr::null_mut();
        // `Portable` alone would make the memory non-coherent on AMD.
        let pinned = hip_sys::hipHostMallocPortable | hip_sys::hipHostMallocMapped;
        let managed = hip_sys::hipMemAttachGlobal;
        if bytes > 0 {
            // SAFETY: `address` is writable, and then points to `bytes` bytes that the host reaches.
            unsafe {
                device.allocate(bytes, || match kind {
                    HostKind::Pinned => call!(hipHostMalloc(&mut address, bytes, pinned)),
                    HostKind::Managed => call!(hipMallocManaged(&mut address, bytes, managed)),
                })?;
                address.write_bytes(0, bytes);
            }
        }
        Ok(Self {
            kind,
            address,
            device,
            fence,
            borrows: AtomicIsize::new(0),
        })
    }

    pub fn address(&self) -> *mut c_void {
        self.address
    }

    /// The first `len` elements, as a pointer that is valid for a slice even when it is empty.
    pub fn elements<T>(&self, len: usize) -> NonNull<[T]> {
        let first = NonNull::new(self.address.cast()).unwrap_or(NonNull::dangling());
        NonNull::slice_from_raw_parts(first, len)
    }

    /// Refuses work that would race with a borrow by the host. Only a graph's replay or a
    /// forgotten guard gets this far: the borrow checker stops the rest.
    pub fn admit(&self, writes: bool) -> Step {
        match self.borrows.load(Ordering::Acquire) {
            0 => Ok(()),
            1.. if !writes => Ok(()),
            _ => Err(Cause::InUse(
                "the host holds the buffer; drop its `read` or `write` guard",
            )),
        }
    }

    /// Moves the fence behind the lane's work so far, or else waits for that work.
    pub fn guard(&self, lane: Handle) -> Step {
        self.fence.record(lane).inspect_err(|_| {
            let _ = lane.finish();
        })
    }

    /// Waits until the device is done with the memory.
    pub fn wait(&self) -> Step {
        self.fence.finish()
    }

    /// Begins a borrow, which the caller has from the borrow checker: a count that says otherwise
    /// is left from a forgotten guard.
    pub fn borrow(&self, writes: bool) -> Borrow<'_> {
        let next = |now: isize| {
            Some(if writes {
                WRITING
            } else {
                now.max(0).saturating_add(1)
            })
        };
        let _ = self
            .borrows
            .fetch_update(Ordering::AcqRel, Ordering::Acquire, next);
        Borrow {
            borrows: &self.borrows,
            share: if writes { WRITING } else { 1 },
        }
    }
}

impl Drop for HostMemory {
    fn drop(&mut self) {
        if self.address.is_null() {
            return;
        }
        // SAFETY: the memory is ours, and both calls wait for the one device that uses it.
        let _ = self.device.run(|| unsafe {
            match self.kind {
                HostKind::Pinned => call!(hipHostFree(self.address)),
                HostKind::Managed => call!(hipFree(self.address)),
            }
        });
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
