//! Scoped overlap. The first side stays on the current raw stream and each other gets its own; all
//! remain one stream, so no buffer changes hands.

use std::mem::ManuallyDrop;

use super::marker::Marker;
use super::sides::{Clock, SIDES};
use super::stream::{Overlap, Stream};
use crate::raw::thread::ThreadId;
use crate::raw::{Result, in_drop};

/// One overlap in progress. It joins on every way out.
pub struct Fork<'a> {
    stream: &'a Stream,
    /// Where the sides start. With none, they run in sequence.
    start: Option<Start>,
}

struct Start {
    side: usize,
    marker: Marker,
    clock: Clock,
    /// The raw streams that the later sides have had.
    used: [bool; SIDES],
}

impl<'a> Fork<'a> {
    /// The sides run in sequence while another thread has an overlap of the stream, and in a
    /// capture: ROCm 5.7 starts a graph's branches too early, and up to 6.4 nested ones crash.
    pub fn begin(stream: &'a Stream) -> Result<Self> {
        let (mut state, thread) = (stream.lock()?, Some(ThreadId::current()));
        state.check_capture(true)?;
        if state.capture.is_some() || state.overlap.as_ref().is_some_and(|o| o.thread != thread) {
            return Ok(Self { stream, start: None });
        }
        let side = state.side;
        let marker = stream.raw(side).record(false)?;
        let overlap =
            state.overlap.get_or_insert_with(|| Box::new(Overlap { thread, ..Overlap::default() }));
        overlap.depth += 1;
        let start = Start { side, marker, clock: overlap.sides.clock(side), used: [false; SIDES] };
        Ok(Self { stream, start: Some(start) })
    }

    /// Goes on to the next side.
    pub fn turn(&mut self) -> Result {
        let Some(start) = &mut self.start else { return Ok(()) };
        let state = &mut *self.stream.lock()?;
        let overlap = state.overlap.as_mut().expect("a fork is inside an overlap");
        let side = overlap.forks % (SIDES - 1) + 1;
        self.stream.start(side)?.wait(&start.marker)?;
        overlap.sides.waited(side, start.clock);
        overlap.forks += 1;
        (state.side, start.used[side]) = (side, true);
        Ok(())
    }

    pub fn join(self) -> Result {
        ManuallyDrop::new(self).end()
    }

    fn end(&mut self) -> Result {
        let Some(Start { side, used, marker: _marker, .. }) = self.start.take() else {
            return Ok(());
        };
        let (stream, state) = (self.stream, &mut *self.stream.lock()?);
        let overlap = state.overlap.as_mut().expect("a fork is inside an overlap");
        let mut joined = Ok(());
        for other in (0..SIDES).filter(|&other| used[other]) {
            joined = joined.and(stream.raw(side).follow(stream.raw(other)));
            overlap.sides.waited(side, overlap.sides.clock(other));
        }
        overlap.depth -= 1;
        if overlap.depth == 0 {
            overlap.thread = None;
        }
        state.side = side;
        joined.and(stream.settle(state))
    }
}

impl Drop for Fork<'_> {
    fn drop(&mut self) {
        in_drop(self.end());
    }
}
