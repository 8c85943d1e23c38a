//! The one door through which work reaches a stream. Work is checked, then queued, then recorded,
//! so a refused call changes nothing.
//!
//! No lock is held while the work is queued, since that can be the user's code. Submissions that
//! are open at the same time go to the same raw stream instead, which puts them in some order.

use std::marker::PhantomData;
use std::sync::Arc;

use super::raw_stream::RawStream;
use super::region::{Access, Use, Uses};
use super::stream::{State, Stream};
use crate::raw::copy::Queue;
use crate::raw::thread::ThreadId;
use crate::raw::{Cause, Result, in_drop};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mode {
    /// A capture takes the work.
    Capturable,
    /// The work must really run, so a capture refuses it.
    Live,
    /// As `Live`, and it also uses memory that it cannot name.
    Exclusive,
    /// The work runs, even during a capture.
    Immediate,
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
    let mut submission = Submission::open(stream, mode, uses)?;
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
        let opened = Submission::open(stream, mode, uses.clone());
        submissions.push(opened.map_err(|Refusal { cause, culprit }| Refusal {
            cause,
            culprit: culprit.map(|index| earlier + index),
        })?);
        earlier += uses.into_iter().count();
    }
    submissions.iter_mut().for_each(|submission| submission.started = true);
    let result = work(&Vec::from_iter(submissions.iter().map(|submission| &submission.target)));
    submissions.iter_mut().map(Submission::close).fold(Ok(()), Result::and)?;
    Ok(result)
}

/// It is closed on every way out.
struct Submission<'s, 'a, U: Uses<'a>> {
    target: Target<'s>,
    uses: U,
    /// Whether it is ordered with all other work of an overlap, whatever that touches.
    exclusive: bool,
    /// Whether work may have been queued, if only in part.
    started: bool,
    closed: bool,
    memory: PhantomData<Use<'a>>,
}

impl<'s, 'a, U: Uses<'a>> Submission<'s, 'a, U> {
    #[inline]
    fn open(stream: &'s Stream, mode: Mode, uses: U) -> std::result::Result<Self, Refusal> {
        let state = &mut *stream.lock()?;
        stream.raw(0).hip.check()?;
        let mut captured = None;
        if mode != Mode::Immediate {
            state.check_capture(mode == Mode::Capturable)?;
            captured = state.capture.as_ref().map(|capture| Arc::clone(&capture.raw));
        }
        for (index, used) in uses.clone().into_iter().enumerate() {
            let checked = check(stream, used, captured.is_none());
            checked.map_err(|cause| Refusal { cause, culprit: Some(index) })?;
        }

        let side = if state.open > 0 { state.open_side } else { state.side };
        let exclusive = mode == Mode::Exclusive || side != state.side || is_outsider(state);
        if captured.is_none() {
            if let Some(overlap) = &mut state.overlap {
                let footprints = uses.clone().into_iter().map(Use::footprint);
                stream.order(&mut overlap.sides, side, (!exclusive).then_some(footprints))?;
            }
            (state.open, state.open_side) = (state.open + 1, side);
        }
        let (target, memory) = (Target { stream, side, captured }, PhantomData);
        Ok(Self { target, uses, exclusive, started: false, closed: false, memory })
    }

    #[inline]
    fn close(&mut self) -> Result {
        self.closed = true;
        let (Target { stream, side, .. }, uses) = (&self.target, self.uses.clone().into_iter());
        let state = &mut *stream.lock()?;
        if self.target.is_capturing() {
            if let (true, Some(capture)) = (self.started, &mut state.capture) {
                uses.for_each(|used| capture.keep(used, false));
            }
            return Ok(());
        }
        state.open -= 1;
        let mut fenced = Ok(());
        if self.started {
            fenced = move_fences(self.target.raw(), uses.clone());
            let exclusive = self.exclusive || is_outsider(state);
            if let Some(overlap) = &mut state.overlap {
                overlap.sides.note(*side, (!exclusive).then(|| uses.map(Use::footprint)));
            }
        }
        fenced.and(stream.settle(state))
    }
}

impl<'a, U: Uses<'a>> Drop for Submission<'_, 'a, U> {
    #[inline]
    fn drop(&mut self) {
        if !self.closed {
            in_drop(self.close());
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
        let marker = Arc::new(raw.guard()?);
        memories.for_each(|memory| memory.move_fence(&marker));
    }
    Ok(())
}
