//! Capturing work, and replaying it.

use std::any::Any;
use std::mem::{self, ManuallyDrop};
use std::sync::Arc;

use super::capture::{Capture, Recording};
use super::capture_gate::Purpose;
use super::raw_stream::RawStream;
use super::stream::{State, Stream};
use super::submit::{Mode, Target, submit};
use crate::raw::{self, Cause, Result, in_drop};

/// A capture in progress. It ends on every way out.
pub struct Capturing<'a>(&'a Stream);

impl<'a> Capturing<'a> {
    pub fn begin(stream: &'a Stream) -> Result<Self> {
        raw::process::check()?;
        let pass = stream.device.capture_gate.enter(Purpose::Capture)?;
        let state = &mut *stream.lock()?;
        state.check_capture(false)?;
        if state.capture_streams.is_empty() || state.spoilt {
            let new = Arc::new(RawStream::new(stream.device, stream.priority)?);
            state.capture_streams.retain(|spoilt| spoilt.has_states());
            state.capture_streams.push(new);
            state.spoilt = false;
        }
        let raw = state.capture_streams.last().expect("one has just been made");
        // SAFETY: the raw stream is not closed.
        unsafe { raw::graph::begin_capture(&raw.hip) }?;
        state.capture = Some(Box::new(Capture::new(Arc::clone(raw), pass)));
        Ok(Self(stream))
    }

    pub fn finish(self) -> Result<Graph> {
        let stream = self.0;
        let mut recording = ManuallyDrop::new(self).end()?;
        for graph in &mut recording.graphs {
            stream.device.with_room(|| graph.instantiate())?;
        }
        Ok(Graph { recording, stream: stream.clone() })
    }

    fn end(&self) -> Result<Recording> {
        let mut state = self.0.lock()?;
        let ended = pause(&mut state);
        let capture = state.capture.take().expect("the capture is in progress");
        // Dropping what it keeps needs the lock.
        drop(state);
        ended.map(|()| capture.recording)
    }
}

impl Drop for Capturing<'_> {
    fn drop(&mut self) {
        in_drop(self.end().map(drop));
    }
}

/// Takes the raw stream out of capture, and keeps the graph so far.
fn pause(state: &mut State) -> Result {
    let capture = state.capture.as_mut().expect("the capture is in progress");
    if mem::replace(&mut capture.paused, true) {
        return Err(Cause::InUse("the capture broke off while a library made its state"));
    }
    // SAFETY: the raw stream is not closed.
    let graph = unsafe { raw::graph::Graph::end_capture(&capture.raw.hip) };
    // A release may leave the stream in its invalidated capture.
    state.spoilt = graph.is_err();
    capture.recording.graphs.push(graph?);
    Ok(())
}

impl Target<'_> {
    /// Changes what the graph will keep, if the work is being captured.
    pub fn record<R>(&self, change: impl FnOnce(&mut Recording) -> R) -> Result<Option<R>> {
        if !self.is_capturing() {
            return Ok(None);
        }
        Ok(self.stream.lock()?.capture.as_mut().map(|capture| change(&mut capture.recording)))
    }

    pub fn keep_alive(&self, value: &Arc<dyn Any + Send + Sync>) -> Result {
        let keep = |recording: &mut Recording| {
            recording.others.entry(Arc::as_ptr(value).addr()).or_insert_with(|| Arc::clone(value));
        };
        self.record(keep).map(drop)
    }

    /// Runs `make` while the raw stream is not capturing. Libraries query and wait for a stream
    /// when they bind it, which would spoil a capture.
    pub fn outside_capture<R>(&self, make: impl FnOnce() -> R) -> Result<R> {
        let mut state = self.stream.lock()?;
        if !self.is_capturing() || state.capture.as_ref().is_some_and(|capture| capture.paused) {
            drop(state);
            return Ok(make());
        }
        pause(&mut state)?;
        drop(state);
        let made = make();
        // What it queued must not meet a replay, which runs on another raw stream.
        self.raw().hip.finish()?;
        let mut state = self.stream.lock()?;
        // SAFETY: the raw stream is not closed.
        unsafe { raw::graph::begin_capture(&self.raw().hip) }?;
        state.capture.as_mut().expect("the capture is in progress").paused = false;
        Ok(made)
    }
}

pub struct Graph {
    recording: Recording,
    pub stream: Stream,
}

impl Graph {
    pub fn replay(&self) -> Result {
        let Self { recording, stream } = self;
        let mode = Mode::Replay { uses_states: recording.uses_states };
        submit(stream, mode, recording.uses(), |target| {
            // SAFETY: the graphs and all that they touch are alive and in this stream's order, and
            // no other replay is open.
            recording.graphs.iter().try_for_each(|graph| unsafe { graph.launch(&target.raw().hip) })
        })?
    }
}

impl Drop for Graph {
    fn drop(&mut self) {
        // HIP does not promise to keep a graph alive while it runs.
        in_drop(self.stream.drain());
    }
}
