use std::hash::{Hash, Hasher};
use std::time::Duration;

use hip_sys::hipEvent_t;

use crate::engine::marker::Marker;
use crate::{Cause, Error, Result, Stream};

/// A point in a stream's work, to wait for or to measure from. [`Stream::record`] makes one,
/// and [`Stream::mark`] a cheaper one that cannot measure. It keeps its stream alive.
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
    /// Before the stream, whose drop empties the pool that this goes to.
    pub(crate) marker: Marker,
    pub(crate) stream: Stream,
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
    /// this one came first.
    ///
    /// # Errors
    ///
    /// The two are of different devices, or one is from [`Stream::mark`].
    #[track_caller]
    #[doc(alias = "hipEventElapsedTime")]
    pub fn since(&self, start: &Event) -> Result<Duration> {
        Error::of_argument("start", start.stream.0.device.must_be(self.stream.0.device))?;
        Error::of_argument("start", start.check_timed())?;
        self.check_timed()?;
        // SAFETY: each event keeps its stream open.
        Ok(unsafe { self.marker.since(&start.marker) }?)
    }

    /// The `hipEvent_t`, valid while this event lives.
    pub fn as_raw(&self) -> hipEvent_t {
        self.marker.handle()
    }

    fn check_timed(&self) -> Result<(), Cause> {
        let untimed = || Cause::Invalid("an event from `mark` has no time; use `record`".into());
        self.marker.is_timed().then_some(()).ok_or_else(untimed)
    }
}

impl PartialEq for Event {
    fn eq(&self, other: &Self) -> bool {
        self.as_raw() == other.as_raw()
    }
}

impl Eq for Event {}

impl Hash for Event {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.as_raw().hash(state);
    }
}
