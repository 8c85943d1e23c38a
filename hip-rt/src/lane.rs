//! The HIP streams behind a [`Stream`](crate::Stream): one for ordinary work, and more for the
//! second side of an overlap and for captures.

use std::ffi::c_int;
use std::sync::{PoisonError, RwLock};
use std::{ptr, thread};

use hip_sys::hipStream_t;

use crate::Device;
use crate::error::{Step, is_done};
use crate::marker::Marker;

/// A HIP stream, valid while the `Stream` that it came from lives.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Handle {
    pub raw: hipStream_t,
    pub device: Device,
}

// SAFETY: HIP streams are locked inside and usable from any thread.
unsafe impl Send for Handle {}
// SAFETY: as above.
unsafe impl Sync for Handle {}

impl Handle {
    /// Waits for the work queued so far. Even after an error none of it is still running, so
    /// the caller may give back host memory that the work used.
    pub fn finish(self) -> Step {
        let selected = self.device.select();
        let waited = self.finish_selected();
        selected.and(waited)
    }

    /// [`Self::finish`], for a caller that has selected the device.
    pub fn finish_selected(self) -> Step {
        // SAFETY: the stream is alive.
        let waited = unsafe { call!(hipStreamSynchronize(self.raw)) };
        if waited.is_err() {
            while matches!(self.is_idle(), Ok(false)) {
                thread::yield_now();
            }
        }
        waited
    }

    pub fn is_idle(self) -> Step<bool> {
        // SAFETY: the stream is alive.
        is_done(unsafe { call!(hipStreamQuery(self.raw)) })
    }

    pub fn wait(self, marker: &Marker) -> Step {
        // SAFETY: the stream and the event are alive.
        self.device.run(|| unsafe { call!(hipStreamWaitEvent(self.raw, marker.raw, 0)) })
    }
}

pub(crate) struct Lane {
    pub handle: Handle,
    /// Carries the order from this lane to another.
    marker: Marker,
    owned: bool,
}

impl Lane {
    /// A lane that neither waits for the null stream nor holds it up.
    pub fn new(device: Device, priority: c_int) -> Step<Self> {
        let mut lane = Self::borrow(device, ptr::null_mut())?;
        let (raw, flags) = (&mut lane.handle.raw, hip_sys::hipStreamNonBlocking);
        // SAFETY: `raw` is writable.
        device.with_room(|| unsafe { call!(hipStreamCreateWithPriority(raw, flags, priority)) })?;
        lane.owned = true;
        Ok(lane)
    }

    pub fn borrow(device: Device, raw: hipStream_t) -> Step<Self> {
        let marker = Marker::untimed(device)?;
        Ok(Self { handle: Handle { raw, device }, marker, owned: false })
    }

    /// Makes this lane's later work wait for `earlier`'s work so far. The order holds even after
    /// an error, because the host then waits in the lane's place.
    pub fn follow(&self, earlier: &Lane) -> Step {
        if self.handle == earlier.handle {
            return Ok(());
        }
        let recorded = earlier.marker.record(earlier.handle);
        recorded.and_then(|()| self.handle.wait(&earlier.marker)).inspect_err(|_| {
            let _ = earlier.handle.finish();
        })
    }
}

impl Drop for Lane {
    fn drop(&mut self) {
        let Handle { raw, device } = self.handle;
        if self.owned {
            // SAFETY: the stream is ours, and its `Stream` is gone or has let go of it.
            let _ = device.run(|| unsafe { call!(hipStreamDestroy(raw)) });
        }
    }
}

/// The lanes of a device on which work runs; those of captures are not among them.
#[derive(Default)]
pub(crate) struct Roster(RwLock<Vec<Handle>>);

impl Roster {
    pub fn add(&self, handle: Handle) {
        self.0.write().unwrap_or_else(PoisonError::into_inner).push(handle);
    }

    /// Takes a lane off, and tells whether it was the last.
    pub fn remove(&self, handle: Handle) -> bool {
        let mut handles = self.0.write().unwrap_or_else(PoisonError::into_inner);
        if let Some(index) = handles.iter().rposition(|listed| *listed == handle) {
            handles.swap_remove(index);
        }
        handles.is_empty()
    }

    /// The lock keeps the lanes alive meanwhile.
    pub fn finish_all(&self) -> Step {
        let handles = self.0.read().unwrap_or_else(PoisonError::into_inner);
        handles.iter().try_for_each(|handle| handle.finish())
    }
}
