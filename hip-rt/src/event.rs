use std::ffi::c_uint;
use std::ptr;
use std::time::Duration;

use hip_sys::hipEvent_t;

use crate::error::{Step, is_done};
use crate::lane::Handle;
use crate::{Device, Result, Stream};

/// A point in a stream's work, to wait for or to measure from. [`Stream::record`] makes one.
///
/// ```
/// let stream = hip_rt::Device::new(0)?.stream()?;
/// let mut buffer = stream.zeros::<u32>(1 << 20)?;
/// let start = stream.record()?;
/// buffer.fill(7)?;
/// let end = stream.record()?;
/// println!("the fill took {:?}", end.since(&start)?);
/// # Ok::<(), hip_rt::Error>(())
/// ```
#[derive(Debug)]
pub struct Event {
    raw: hipEvent_t,
    device: Device,
}

// SAFETY: HIP events are locked inside and usable from any thread.
unsafe impl Send for Event {}
// SAFETY: as above; only `Drop` destroys the event.
unsafe impl Sync for Event {}

impl Event {
    /// Whether the work before the event has finished.
    #[track_caller]
    pub fn is_done(&self) -> Result<bool> {
        // SAFETY: the event is alive.
        Ok(is_done(
            self.device
                .run(|| unsafe { call!(hipEventQuery(self.raw)) }),
        )?)
    }

    /// Waits for the work before the event.
    #[track_caller]
    pub fn synchronize(&self) -> Result<()> {
        Ok(self.finish()?)
    }

    /// Waits for both events and gives the device's time from `start` to this one, or zero if
    /// this one came first. The two must be of one device.
    #[track_caller]
    pub fn since(&self, start: &Event) -> Result<Duration> {
        start.device.must_be(self.device)?;
        start.finish()?;
        self.finish()?;
        let _selected = self.device.select()?;
        let mut milliseconds = 0.0;
        // SAFETY: the events are alive, and `milliseconds` is writable.
        unsafe { call!(hipEventElapsedTime(&mut milliseconds, start.raw, self.raw)) }?;
        Ok(Duration::try_from_secs_f64(f64::from(milliseconds) / 1e3).unwrap_or_default())
    }

    /// The `hipEvent_t`, valid while this event lives.
    pub fn as_raw(&self) -> hipEvent_t {
        self.raw
    }

    pub(crate) fn new(device: Device, flags: c_uint) -> Step<Self> {
        let mut raw = ptr::null_mut();
        // SAFETY: `raw` is writable.
        device.run(|| unsafe { call!(hipEventCreateWithFlags(&mut raw, flags)) })?;
        Ok(Self { raw, device })
    }

    pub(crate) fn record(&self, lane: Handle) -> Step {
        // SAFETY: the event and the stream are alive.
        self.device
            .run(|| unsafe { call!(hipEventRecord(self.raw, lane.raw)) })
    }

    pub(crate) fn finish(&self) -> Step {
        // SAFETY: the event is alive.
        self.device
            .run(|| unsafe { call!(hipEventSynchronize(self.raw)) })
    }
}

impl Drop for Event {
    fn drop(&mut self) {
        // SAFETY: the event is ours, and HIP allows destroying one that is pending.
        let _ = self
            .device
            .run(|| unsafe { call!(hipEventDestroy(self.raw)) });
    }
}

impl Stream {
    /// Marks the end of the work queued so far.
    #[track_caller]
    pub fn record(&self) -> Result<Event> {
        Ok(self.mark(Event::new(self.device(), 0)?)?)
    }

    /// Makes this stream's later work wait for an event of any stream or device. The host does
    /// not wait.
    #[track_caller]
    pub fn wait(&self, event: &Event) -> Result<()> {
        Ok(self.submit_live([], |lane| lane.handle.wait(event))?)
    }

    /// Waits for the work that `queue` puts on this stream, and gives the device's time for it.
    #[track_caller]
    pub fn time(&self, queue: impl FnOnce() -> Result<()>) -> Result<Duration> {
        let end = Event::new(self.device(), 0)?;
        let start = self.record()?;
        queue()?;
        self.mark(end)?.since(&start)
    }

    pub(crate) fn mark(&self, event: Event) -> Step<Event> {
        self.submit_live([], |lane| event.record(lane.handle))?;
        Ok(event)
    }
}
