//! The one door through which work reaches a stream. Work is checked, then queued, then recorded,
//! so a refused call changes nothing.
//!
//! No lock is held while the work is queued, since that can be the user's code. Submissions that
//! are open at the same time go to the same raw stream instead, which puts them in some order.

use std::marker::PhantomData;
use std::sync::{Arc, MutexGuard};
use std::time::Duration;

use super::raw_stream::RawStream;
use super::region::{Access, Use, Uses};
use super::sides::Footprint;
use super::stream::{State, Stream};
use crate::raw::copy::Queue;
use crate::raw::thread::ThreadId;
use crate::raw::{Cause, Result, in_drop};

/// A submission runs the user's code, which may be waiting for the thread of a replay that waits
/// for that submission.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// A capture takes the work.
    Capturable,
    /// As `Capturable`, for one call, into which no replay can break.
    Launch,
    /// The work must really run, so a capture refuses it.
    Live,
    /// As `Live`, for a copy of a plain slice. It lasts as long as the device takes, and a replay
    /// in its middle only changes what is copied, so none is kept out.
    Transfer,
    /// The work runs, even during a capture.
    Immediate,
    /// A graph's replay. If it uses a library's workspace, it cannot name all that it touches.
    Replay { uses_states: bool },
}

/// Why a submission failed, and which of its uses is at fault if one is.
pub struct Refusal {
    pub cause: Cause,
    pub culprit: Option<usize>,
}

impl From<Cause> for Refusal {
    fn from(cause: Cause) -> Self {
        Self { cause, culprit: None }
    }
}

impl From<Refusal> for Cause {
    fn from(refusal: Refusal) -> Self {
        refusal.cause
    }
}

/// Where a submission's work goes.
pub struct Target<'s> {
    pub stream: &'s Stream,
    side: usize,
    captured: Option<Arc<RawStream>>,
}

impl Target<'_> {
    #[inline]
    pub fn raw(&self) -> &RawStream {
        self.captured.as_deref().unwrap_or_else(|| self.stream.raw(self.side))
    }

    #[inline]
    pub fn is_capturing(&self) -> bool {
        self.captured.is_some()
    }

    pub fn queue(&self) -> Queue<'_> {
        Queue { stream: &self.raw().hip, capturing: self.is_capturing() }
    }
}

/// Lets `work` queue what it will on the stream, with these uses of memory.
#[inline]
pub fn submit<'a, R>(
    stream: &Stream,
    mode: Mode,
    uses: impl Uses<'a>,
    work: impl FnOnce(&Target<'_>) -> R,
) -> std::result::Result<R, Refusal> {
    let mut submission = Open::new(stream, mode, uses)?;
    submission.started = true;
    let result = work(&submission.target);
    submission.close()?;
    Ok(result)
}

/// [`submit`], for several streams as one step. If one refuses, nothing happens on any. A culprit
/// is counted over the uses of all parts.
pub fn submit_all<'s, 'a, R>(
    mode: Mode,
    parts: impl IntoIterator<Item = (&'s Stream, impl Uses<'a>)>,
    work: impl FnOnce(&[&Target<'s>]) -> R,
) -> std::result::Result<R, Refusal> {
    let (mut submissions, mut earlier) = (Vec::new(), 0);
    for (stream, uses) in parts {
        let opened = Open::new(stream, mode, uses.clone());
        submissions.push(opened.map_err(|Refusal { cause, culprit }| Refusal {
            cause,
            culprit: culprit.map(|index| earlier + index),
        })?);
        earlier += uses.into_iter().count();
    }
    submissions.iter_mut().for_each(|submission| submission.started = true);
    let result = work(&Vec::from_iter(submissions.iter().map(|submission| &submission.target)));
    submissions.iter_mut().map(Open::close).fold(Ok(()), Result::and)?;
    Ok(result)
}

/// A submission whose work is being queued. It is closed on every way out.
struct Open<'s, 'a, U: Uses<'a>> {
    target: Target<'s>,
    uses: U,
    mode: Mode,
    /// Whether it is ordered with all other work of an overlap, whatever that touches.
    exclusive: bool,
    /// How many footprints it has reserved against replays.
    reserved: usize,
    /// Whether work may have been queued, if only in part.
    started: bool,
    closed: bool,
    memory: PhantomData<Use<'a>>,
}

impl<'s, 'a, U: Uses<'a>> Open<'s, 'a, U> {
    #[inline]
    fn new(stream: &'s Stream, mode: Mode, uses: U) -> std::result::Result<Self, Refusal> {
        let each = || uses.clone().into_iter();
        let state = &mut *match mode {
            Mode::Launch | Mode::Transfer => stream.lock()?,
            Mode::Replay { .. } => lock_for_replay(stream, each().map(Use::footprint))?,
            _ => stream.lock_between_replays()?,
        };
        stream.raw(0).hip.check()?;
        let mut captured = None;
        if mode != Mode::Immediate {
            state.check_capture(matches!(mode, Mode::Capturable | Mode::Launch))?;
            captured = state.capture.as_ref().map(|capture| Arc::clone(&capture.raw));
        }
        for (index, used) in each().enumerate() {
            let checked = check(stream, used, captured.is_none());
            checked.map_err(|cause| Refusal { cause, culprit: Some(index) })?;
        }

        let side = if state.open > 0 { state.open_side } else { state.side };
        // It stands in for work on the current side, so it must keep that side's order too.
        let diverted = side != state.side;
        let exclusive =
            diverted || is_outsider(state) || mode == Mode::Replay { uses_states: true };
        let mut reserved = 0;
        if captured.is_none() {
            if let Some(overlap) = &mut state.overlap {
                let footprints = each().map(Use::footprint_on_a_side);
                stream.order(&mut overlap.sides, side, (!exclusive).then_some(footprints))?;
            }
            state.open += 1;
            state.open_side = side;
            match mode {
                Mode::Launch | Mode::Transfer => {}
                Mode::Replay { .. } => state.replays.open = true,
                _ => reserved = state.replays.reserve(each().map(Use::footprint)),
            }
        }
        let (target, memory) = (Target { stream, side, captured }, PhantomData);
        Ok(Self { target, uses, mode, exclusive, reserved, started: false, closed: false, memory })
    }

    #[inline]
    fn close(&mut self) -> Result {
        self.closed = true;
        let (Target { stream, side, .. }, uses) = (&self.target, self.uses.clone().into_iter());
        let state = &mut *stream.lock()?;
        if self.target.is_capturing() {
            if let Some(capture) = state.capture.as_mut().filter(|_| self.started) {
                uses.for_each(|used| capture.keep(used, false));
            }
            return Ok(());
        }
        state.open -= 1;
        state.replays.release(self.reserved);
        if matches!(self.mode, Mode::Replay { .. }) {
            state.replays.open = false;
        }
        stream.wake(state);

        let mut fenced = Ok(());
        if self.started {
            fenced = move_fences(self.target.raw(), uses.clone());
            // An overlap can have begun or ended on another thread since this opened.
            let exclusive = self.exclusive || is_outsider(state);
            if let Some(overlap) = &mut state.overlap {
                overlap.sides.note(*side, (!exclusive).then(|| uses.map(Use::footprint_on_a_side)));
            }
        }
        fenced.and(stream.settle(state))
    }
}

impl<'a, U: Uses<'a>> Drop for Open<'_, 'a, U> {
    #[inline]
    fn drop(&mut self) {
        if !self.closed {
            in_drop(self.close());
        }
    }
}

/// Locks the stream once no other replay is open, and no work that this one would break into.
fn lock_for_replay(
    stream: &Stream,
    footprints: impl Iterator<Item = Footprint> + Clone,
) -> Result<MutexGuard<'_, State>> {
    let is_other = |thread| thread != ThreadId::current();
    let mut state = stream.lock()?;
    loop {
        state = stream.wait_while(state, Duration::MAX, |state| state.replays.open);
        if state.replays.in_the_way(footprints.clone()).next().is_none() {
            return Ok(state);
        }
        let may_clear = |state: &State| {
            let mut threads = state.replays.in_the_way(footprints.clone()).peekable();
            threads.peek().is_some() && threads.all(is_other)
        };
        state = stream.wait_while(state, PATIENCE, may_clear);
        if state.replays.in_the_way(footprints.clone()).next().is_some() {
            return Err(Cause::InUse("a `submit` that has not returned holds one of the buffers"));
        }
    }
}

#[inline]
fn check(stream: &Stream, used: Use<'_>, live: bool) -> Result {
    let allocation = used.region.allocation();
    if allocation.stream != *stream && used.access != Access::Move {
        let (owner, user) = (allocation.stream.device, stream.device);
        if !(allocation.is_shared() && user.reaches(owner)) {
            owner.must_be(user)?;
            return Err(Cause::WrongStream);
        }
    }
    allocation.host().filter(|_| live).map_or(Ok(()), |memory| memory.admit(used.writes()))
}

/// Other threads know nothing of an overlap, and must see one ordered stream.
#[inline]
fn is_outsider(state: &State) -> bool {
    state.overlap.as_ref().is_some_and(|overlap| overlap.thread != Some(ThreadId::current()))
}

/// Moves the fences of host memory behind the work so far, or else waits for that work.
#[inline]
fn move_fences<'a>(raw: &RawStream, uses: impl Iterator<Item = Use<'a>>) -> Result {
    let touched = uses.filter(|used| used.access != Access::Move);
    let mut memories = touched.filter_map(|used| used.region.allocation().host()).peekable();
    if memories.peek().is_some() {
        let marker = Arc::new(raw.record_or_finish()?);
        memories.for_each(|memory| memory.move_fence(&marker));
    }
    Ok(())
}
