use std::ffi::c_uint;
use std::ptr;

use hip_sys::hipEvent_t;

use crate::Device;
use crate::error::{Step, is_done};
use crate::lane::Handle;

/// A HIP event. ROCm reads the stream that an event was last recorded on whenever the event is
/// queried or waited for, so a marker's holder must keep that stream alive for those calls.
#[derive(Debug)]
pub(crate) struct Marker {
    pub raw: hipEvent_t,
    device: Device,
}

// SAFETY: HIP events are locked inside and usable from any thread.
unsafe impl Send for Marker {}
// SAFETY: as above; only `Drop` destroys the event.
unsafe impl Sync for Marker {}

impl Marker {
    pub fn new(device: Device, flags: c_uint) -> Step<Self> {
        let mut raw = ptr::null_mut();
        // SAFETY: `raw` is writable.
        device.run(|| unsafe { call!(hipEventCreateWithFlags(&mut raw, flags)) })?;
        Ok(Self { raw, device })
    }

    pub fn untimed(device: Device) -> Step<Self> {
        Self::new(device, hip_sys::hipEventDisableTiming)
    }

    pub fn record(&self, lane: Handle) -> Step {
        // SAFETY: the event and the stream are alive.
        self.device.run(|| unsafe { call!(hipEventRecord(self.raw, lane.raw)) })
    }

    /// Moves the marker behind the lane's work so far, or else waits for that work.
    pub fn guard(&self, lane: Handle) -> Step {
        self.record(lane).inspect_err(|_| {
            let _ = lane.finish();
        })
    }

    pub fn is_done(&self) -> Step<bool> {
        // SAFETY: the event and its stream are alive.
        is_done(self.device.run(|| unsafe { call!(hipEventQuery(self.raw)) }))
    }

    pub fn finish(&self) -> Step {
        // SAFETY: the event and its stream are alive.
        self.device.run(|| unsafe { call!(hipEventSynchronize(self.raw)) })
    }
}

impl Drop for Marker {
    fn drop(&mut self) {
        // SAFETY: the event is ours. HIP allows this while it is pending, and after its stream.
        let _ = self.device.run(|| unsafe { call!(hipEventDestroy(self.raw)) });
    }
}
