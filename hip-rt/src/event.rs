use std::time::Duration;

use hip_sys::hipEvent_t;

use crate::error::Step;
use crate::marker::Marker;
use crate::{Result, Stream};

/// A point in a stream's work, to wait for or to measure from. [`Stream::record`] makes one,
/// and it keeps its stream alive.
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
    pub(crate) marker: Marker,
    stream: Stream,
}

impl Event {
    /// Whether the work before the event has finished.
    #[track_caller]
    pub fn is_done(&self) -> Result<bool> {
        Ok(self.marker.is_done()?)
    }

    /// Waits for the work before the event.
    #[track_caller]
    pub fn synchronize(&self) -> Result<()> {
        Ok(self.marker.finish()?)
    }

    /// Waits for both events and gives the device's time from `start` to this one, or zero if
    /// this one came first. The two must be of one device.
    #[track_caller]
    pub fn since(&self, start: &Event) -> Result<Duration> {
        let (device, from, to) = (self.stream.device(), &start.marker, &self.marker);
        start.stream.device().must_be(device)?;
        from.finish()?;
        to.finish()?;
        let _selected = device.select()?;
        let mut milliseconds = 0.0;
        // SAFETY: the events are alive, and `milliseconds` is writable.
        unsafe { call!(hipEventElapsedTime(&mut milliseconds, from.raw, to.raw)) }?;
        Ok(Duration::try_from_secs_f64(f64::from(milliseconds) / 1e3).unwrap_or_default())
    }

    /// The `hipEvent_t`, valid while this event lives.
    pub fn as_raw(&self) -> hipEvent_t {
        self.marker.raw
    }
}

impl Stream {
    /// Marks the end of the work queued so far.
    #[track_caller]
    pub fn record(&self) -> Result<Event> {
        Ok(self.mark(Marker::new(self.device(), 0)?)?)
    }

    /// Makes this stream's later work wait for an event of any stream or device. The host does
    /// not wait.
    #[track_caller]
    pub fn wait(&self, event: &Event) -> Result<()> {
        Ok(self.submit_live([], |lane| lane.handle.wait(&event.marker))?)
    }

    /// Waits for the work that `queue` puts on this stream, and gives the device's time for it.
    #[track_caller]
    pub fn time(&self, queue: impl FnOnce() -> Result<()>) -> Result<Duration> {
        let end = Marker::new(self.device(), 0)?;
        let start = self.record()?;
        queue()?;
        self.mark(end)?.since(&start)
    }

    pub(crate) fn mark(&self, marker: Marker) -> Step<Event> {
        self.submit_live([], |lane| marker.record(lane.handle))?;
        Ok(Event { marker, stream: self.clone() })
    }
}
