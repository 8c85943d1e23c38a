use std::ptr;
use std::sync::Arc;
use std::time::Duration;

use hip_sys::hipEvent_t;

use super::call::{Ordinal, in_drop, is_done};
use super::cause::Result;
use super::stream::Stream;

/// A HIP event that is ready to be recorded.
pub struct Event {
    handle: hipEvent_t,
    device: Ordinal,
    pub timed: bool,
}

// SAFETY: HIP events are locked inside and usable from any thread.
unsafe impl Send for Event {}
// SAFETY: as above; only `Drop` destroys the event.
unsafe impl Sync for Event {}

impl Event {
    pub fn new(device: Ordinal, timed: bool) -> Result<Self> {
        let mut handle = ptr::null_mut();
        let flags = if timed { 0 } else { hip_sys::hipEventDisableTiming };
        // SAFETY: `handle` is writable.
        unsafe { call!(device, hipEventCreateWithFlags(&mut handle, flags)) }?;
        Ok(Self { handle, device, timed })
    }

    /// # Safety
    ///
    /// `stream` is not closed.
    pub unsafe fn record(self, stream: &Arc<Stream>) -> Result<Recorded> {
        // SAFETY: the event and the stream are alive.
        unsafe { call!(self.device, hipEventRecord(self.handle, stream.handle)) }?;
        Ok(Recorded { event: self, stream: Arc::clone(stream) })
    }
}

impl Drop for Event {
    fn drop(&mut self) {
        // SAFETY: the event is ours. HIP allows this while it is pending, and after its stream.
        in_drop(unsafe { call!(self.device, hipEventDestroy(self.handle)) });
    }
}

/// An event with the stream that it was recorded on, which ROCm reads whenever the event is
/// queried or waited for.
pub struct Recorded {
    event: Event,
    stream: Arc<Stream>,
}

impl Recorded {
    pub fn handle(&self) -> hipEvent_t {
        self.event.handle
    }

    pub fn is_timed(&self) -> bool {
        self.event.timed
    }

    /// The event, to be recorded again. Streams that already wait for it are not affected.
    pub fn into_event(self) -> Event {
        self.event
    }

    pub fn is_done(&self) -> Result<bool> {
        // SAFETY: the event and its stream are alive.
        let query = || unsafe { call!(self.event.device, hipEventQuery(self.handle())) };
        is_done(self.stream.unless_closed(query))
    }

    pub fn finish(&self) -> Result {
        // SAFETY: the event and its stream are alive.
        let wait = || unsafe { call!(self.event.device, hipEventSynchronize(self.handle())) };
        self.stream.unless_closed(wait)
    }

    /// Makes the later work of `stream` wait for the event. The order holds even after an error,
    /// because the host then waits in the stream's place.
    ///
    /// # Safety
    ///
    /// `stream` is not closed.
    pub unsafe fn make_wait(&self, stream: &Stream) -> Result {
        // SAFETY: the event and both streams are alive.
        let wait =
            || unsafe { call!(stream.device, hipStreamWaitEvent(stream.handle, self.handle(), 0)) };
        self.stream.unless_closed(wait).inspect_err(|_| {
            in_drop(self.stream.finish());
        })
    }

    /// Waits for both events, and gives the time from `start` to this one, or else zero.
    ///
    /// # Safety
    ///
    /// Neither's stream is closed.
    pub unsafe fn since(&self, start: &Self) -> Result<Duration> {
        start.finish()?;
        self.finish()?;
        let (device, mut ms) = (self.event.device, 0.0);
        // SAFETY: the events and their streams are alive, and `ms` is writable.
        unsafe { call!(device, hipEventElapsedTime(&mut ms, start.handle(), self.handle())) }?;
        Ok(Duration::try_from_secs_f64(f64::from(ms) / 1e3).unwrap_or_default())
    }
}
