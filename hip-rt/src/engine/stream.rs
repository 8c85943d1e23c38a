//! A stream: one order of work, with several raw streams behind it.

use std::ffi::c_int;
use std::ops::Deref;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::Duration;
use std::{iter, ptr};

use super::cache::Place;
use super::capture::Capture;
use super::device::Device;
use super::lock;
use super::raw_stream::RawStream;
use super::replays::Replays;
use super::sides::{Footprint, SIDES, Sides};
use crate::raw::thread::ThreadId;
use crate::raw::{Cause, Result, in_drop, process};

#[derive(Clone)]
pub struct Stream(Arc<Shared>);

pub struct Shared {
    pub device: &'static Device,
    pub priority: c_int,
    /// The first takes all work outside an overlap.
    raw: [OnceLock<RawStream>; SIDES],
    state: Mutex<State>,
    /// Tells the threads in [`Self::wait_while`] that a submission has closed.
    closed: Condvar,
}

/// No code of the user's runs while this is locked, and no allocation is dropped.
#[derive(Default)]
pub struct State {
    /// The raw stream of the overlap's current side.
    pub side: usize,
    pub overlap: Option<Box<Overlap>>,
    /// How many submissions are queueing their work now. They are all on `open_side`.
    pub open: usize,
    pub open_side: usize,
    pub replays: Replays,
    /// How many threads are in [`Shared::wait_while`].
    waiting: usize,
    pub capture: Option<Box<Capture>>,
    /// The raw streams that captures have used, whose library states graphs need. The last serves
    /// the next capture, unless it is `spoilt`.
    pub capture_streams: Vec<Arc<RawStream>>,
    pub spoilt: bool,
}

/// Lasts from the start of an outermost overlap until that has ended and no submission is open.
#[derive(Default)]
pub struct Overlap {
    /// The thread that is inside it.
    pub thread: Option<ThreadId>,
    pub depth: usize,
    /// How many sides have been given a raw stream other than the one that they forked from.
    pub forks: usize,
    pub sides: Sides,
}

/// Stands for work that touches everything.
pub const EVERYTHING: Option<iter::Empty<Footprint>> = None;

impl Stream {
    pub fn new(main: RawStream, priority: c_int) -> Self {
        let (device, raw) = (main.device, <[OnceLock<RawStream>; SIDES]>::default());
        device.streams.add(&raw[0].get_or_init(|| main).hip);
        Self(Arc::new(Shared {
            device,
            priority,
            raw,
            state: Mutex::default(),
            closed: Condvar::new(),
        }))
    }
}

impl Shared {
    pub fn id(&self) -> usize {
        ptr::from_ref(self).addr()
    }

    /// The raw stream of a side that has been started.
    #[inline]
    pub fn raw(&self, side: usize) -> &RawStream {
        self.raw[side].get().expect("the side has been started")
    }

    /// Makes the raw stream of a side, the first time. The caller holds the lock.
    pub fn start(&self, side: usize) -> Result<&RawStream> {
        if self.raw[side].get().is_none() {
            let new = RawStream::new(self.device, self.priority)?;
            self.device.streams.add(&self.raw[side].get_or_init(|| new).hip);
        }
        Ok(self.raw(side))
    }

    fn started(&self) -> impl Iterator<Item = &RawStream> {
        self.raw.iter().filter_map(OnceLock::get)
    }

    #[inline]
    pub fn lock(&self) -> Result<MutexGuard<'_, State>> {
        process::check()?;
        Ok(lock(&self.state))
    }

    /// Locks the stream at a moment when no replay is being queued.
    #[inline]
    pub fn lock_between_replays(&self) -> Result<MutexGuard<'_, State>> {
        Ok(self.wait_while(self.lock()?, Duration::MAX, |state| state.replays.open))
    }

    /// Lets submissions close until `blocked` is false, or until the time is up.
    #[inline]
    pub fn wait_while<'a>(
        &self,
        mut state: MutexGuard<'a, State>,
        patience: Duration,
        blocked: impl Fn(&State) -> bool,
    ) -> MutexGuard<'a, State> {
        if blocked(&state) {
            state.waiting += 1;
            let waited = self.closed.wait_timeout_while(state, patience, |state| blocked(state));
            (state, _) = waited.unwrap_or_else(PoisonError::into_inner);
            state.waiting -= 1;
        }
        state
    }

    /// Call it when a submission closes.
    #[inline]
    pub fn wake(&self, state: &State) {
        if state.waiting > 0 {
            self.closed.notify_all();
        }
    }

    pub fn place(&self, state: &State) -> Place {
        Place { stream: self.id(), side: state.side }
    }

    /// Makes `side` wait for each other side that work with these footprints conflicts with. The
    /// order holds even after an error.
    pub fn order(
        &self,
        sides: &mut Sides,
        side: usize,
        footprints: Option<impl Iterator<Item = Footprint> + Clone>,
    ) -> Result {
        let mut result = Ok(());
        for other in 0..SIDES {
            if sides.must_follow(side, other, footprints.clone()) {
                result = result.and(self.raw(side).follow(self.raw(other)));
                sides.waited(side, sides.clock(other));
            }
        }
        result
    }

    /// Brings the first raw stream up to date with an overlap that has ended.
    pub fn settle(&self, state: &mut State) -> Result {
        let Some(overlap) = state.overlap.as_mut().filter(|overlap| overlap.depth == 0) else {
            return Ok(());
        };
        let ordered = self.order(&mut overlap.sides, 0, EVERYTHING);
        if state.open == 0 {
            state.overlap = None;
        }
        ordered
    }

    /// Waits for all of the stream's work, on every side of any overlap.
    pub fn drain(&self) -> Result {
        self.started().map(|raw| raw.hip.finish()).fold(Ok(()), Result::and)
    }

    /// Makes later work and waits fail with `reason`.
    pub fn fail(&self, reason: &str) {
        for raw in self.started() {
            raw.hip.failure.get_or_init(|| reason.to_owned());
        }
    }
}

impl State {
    /// Fails if another thread is capturing, or if this one is and the call cannot be captured.
    #[inline]
    pub fn check_capture(&self, capturable: bool) -> Result {
        match &self.capture {
            None => Ok(()),
            Some(capture) if capture.thread != ThreadId::current() => {
                Err(Cause::InUse("another thread is capturing a graph on the stream"))
            }
            Some(capture) if capture.paused => {
                Err(Cause::InUse("the stream's capture is paused while a library makes its state"))
            }
            Some(_) if capturable => Ok(()),
            Some(_) => Err(Cause::Capturing),
        }
    }
}

impl Drop for Shared {
    fn drop(&mut self) {
        if process::check().is_err() {
            return;
        }
        // The other sides have joined the first.
        let (device, main) = (self.device, &self.raw(0).hip);
        let finished = main.finish();
        if let Err(cause) = &finished {
            // For the fences of buffers that have moved on.
            self.fail(&cause.to_string());
        }
        in_drop(finished);
        device.cache.release(self.id());
        let mut last = false;
        for raw in self.started() {
            last = device.streams.remove(&raw.hip);
        }
        // Library states hold blocks, which `release_all` must find.
        self.raw = Default::default();
        *self.state.get_mut().unwrap_or_else(PoisonError::into_inner) = State::default();
        if last {
            device.release_all();
        }
    }
}

impl Deref for Stream {
    type Target = Shared;

    #[inline]
    fn deref(&self) -> &Shared {
        &self.0
    }
}

impl PartialEq for Stream {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}
