//! Points in a raw stream's work, made of pooled events.

use std::ops::Deref;
use std::sync::{Arc, Mutex};
use std::{fmt, mem};

use super::lock;
use crate::raw::event::{Event, Recorded};
use crate::raw::stream::Stream;
use crate::raw::{Result, in_drop, process};

/// The most idle events of each kind.
const POOL_LIMIT: usize = 256;

/// A device's idle events: those without timing, and those with it.
#[derive(Default)]
pub struct EventPool([Mutex<Vec<Event>>; 2]);

impl EventPool {
    /// Marks the work queued so far.
    ///
    /// # Safety
    ///
    /// `stream` is not closed.
    pub unsafe fn record(&'static self, stream: &Arc<Stream>, timed: bool) -> Result<Marker> {
        let idle = lock(&self.0[usize::from(timed)]).pop();
        let event = idle.map_or_else(|| Event::new(stream.device, timed), Ok)?;
        // SAFETY: the caller's promise.
        Ok(Marker { recorded: Some(unsafe { event.record(stream) }?), pool: self })
    }

    /// Marks the work queued so far, or else waits for it. Either way, it is over once a marker
    /// that this gave is reached.
    ///
    /// # Safety
    ///
    /// As for [`Self::record`].
    pub unsafe fn record_or_finish(&'static self, stream: &Arc<Stream>) -> Result<Marker> {
        // SAFETY: the caller's promise.
        unsafe { self.record(stream, false) }.inspect_err(|_| {
            in_drop(stream.finish());
        })
    }

    pub fn clear(&self) {
        for events in &self.0 {
            let idle = mem::take(&mut *lock(events));
            drop(idle);
        }
    }
}

/// An event that is recorded once, and goes back to the pool when it is dropped.
pub struct Marker {
    /// Present until the drop.
    recorded: Option<Recorded>,
    pool: &'static EventPool,
}

impl Deref for Marker {
    type Target = Recorded;

    fn deref(&self) -> &Recorded {
        self.recorded.as_ref().expect("the marker is alive")
    }
}

impl Drop for Marker {
    fn drop(&mut self) {
        if let Some(recorded) = self.recorded.take().filter(|_| process::check().is_ok()) {
            let event = recorded.into_event();
            let mut idle = lock(&self.pool.0[usize::from(event.timed)]);
            if idle.len() < POOL_LIMIT {
                idle.push(event);
            }
        }
    }
}

impl fmt::Debug for Marker {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.handle().fmt(f)
    }
}
