use std::any::Any;
use std::slice;
use std::sync::{Arc, Weak};
use std::time::Duration;

use hip_rt::bytemuck::{cast_slice, cast_slice_mut};
use hip_rt::{Cause, Priority, Result, Stream};

use super::{Backlog, Handle, Side, Watchdog, queue};
use crate::arrays::{Bytes, Dense, Part};
use crate::link::{Link, NOTE, Note};
use crate::plan::{Collective, Place, Plan, Route};

/// One rank's communicators of the library.
pub(crate) struct Rank {
    data: Arc<Handle>,
    /// That of the capture in progress, whose scope holds the outer `Arc`.
    graph: Weak<Arc<Handle>>,
    control: Control,
    stream: Stream,
    backlog: Backlog,
}

/// Carries notes. It has a communicator and a stream of its own, so that a note neither meets a
/// peer's data nor waits for the program's kernels.
struct Control {
    handle: Arc<Handle>,
    stream: Stream,
    place: Place,
}

impl Rank {
    #[track_caller]
    pub fn join(stream: &Stream, id: Note, place: Place, timeout: Duration) -> Result<Self> {
        let watchdog = Watchdog::start(slice::from_ref(stream), timeout)?;
        let control = Control {
            stream: stream.device().stream_with_priority(Priority::High)?,
            handle: Handle::join(&watchdog, id, place)?,
            place,
        };
        let (data, stream) = (control.open()?, stream.clone());
        Ok(Self { data, graph: Weak::new(), control, stream, backlog: Backlog::default() })
    }

    fn watchdog(&self) -> &Watchdog {
        &self.data.watchdog
    }
}

impl Control {
    /// On all ranks together: another communicator of the same ranks.
    #[track_caller]
    fn open(&self) -> Result<Arc<Handle>> {
        let watchdog = &self.handle.watchdog;
        let id = if self.place.rank == 0 { watchdog.library().unique_id()? } else { [0; NOTE] };
        Handle::join(watchdog, self.gather(id)?[0], self.place)
    }

    #[track_caller]
    fn gather(&self, note: Note) -> Result<Vec<Note>> {
        let plan = Plan::Collective {
            collective: Collective::AllGather { width: 1 },
            share: NOTE,
            input: Some(Part { array: 0, bytes: 0..NOTE }),
            output: Some(Part { array: 1, bytes: 0..self.place.size * NOTE }),
        };
        // SAFETY: the parts are the whole arrays.
        unsafe { self.carry(&plan, &[note], self.place.size) }
    }

    /// # Safety
    ///
    /// The plan moves single notes, from `ours` into an array of `answers`.
    #[track_caller]
    unsafe fn carry(&self, plan: &Plan, ours: &[Note], answers: usize) -> Result<Vec<Note>> {
        let Self { handle, stream, .. } = self;
        let (input, mut output) = (stream.upload(cast_slice(ours))?, stream.zeros(answers * NOTE)?);
        let arrays =
            Dense(vec![Bytes::Read(input.slice(..)?), Bytes::Write(output.slice_mut(..)?)]);
        // SAFETY: the caller's promise, and all that peers send here is of that size too.
        unsafe { queue(&mut [Side { handle, stream, plan, arrays }]) }?;
        // A copy to pageable memory would wait inside the driver, which an abort may need.
        stream.synchronize()?;
        handle.watchdog.check()?;
        let mut theirs = vec![[0; NOTE]; answers];
        output.copy_to_host(cast_slice_mut(&mut theirs))?;
        Ok(theirs)
    }
}

impl Link for Rank {
    fn admit(&self, capturing: bool) -> Result<()> {
        self.watchdog().check()?;
        if capturing && self.graph.strong_count() == 0 {
            let problem = "a graph with a communicator's calls comes from `Communicator::capture`";
            return Err(Cause::Invalid(problem.into()).into());
        }
        Ok(())
    }

    fn gather(&mut self, note: Note) -> Result<Vec<Note>> {
        self.control.gather(note)
    }

    fn swap(&mut self, notes: &[(usize, Note)]) -> Result<Vec<Note>> {
        let pair = |(index, &(peer, _)): (usize, &(usize, Note))| {
            [0, 1].map(|array| {
                let bytes = index * NOTE..(index + 1) * NOTE;
                (Route { peer, sends: array == 0, width: 1 }, Part { array, bytes })
            })
        };
        let plan = Plan::Exchange(notes.iter().enumerate().flat_map(pair).collect());
        let ours: Vec<_> = notes.iter().map(|(_, note)| *note).collect();
        // SAFETY: each part is one note.
        unsafe { self.control.carry(&plan, &ours, ours.len()) }
    }

    unsafe fn run(&mut self, plan: &Plan, arrays: Dense<'_>, capturing: bool) -> Result<()> {
        if !capturing {
            self.backlog.make_room(&self.stream)?;
        }
        let graph = capturing.then(|| self.graph.upgrade().expect("the call was admitted"));
        let handle = graph.as_deref().unwrap_or(&self.data);
        // SAFETY: the caller's promise.
        unsafe { queue(&mut [Side { handle, stream: &self.stream, plan, arrays }]) }
    }

    fn admit_capture(&self) -> Result<()> {
        Ok(self.watchdog().library().admit_capture()?)
    }

    fn begin_capture(&mut self) -> Result<Box<dyn Any>> {
        let scope = Arc::new(self.control.open()?);
        self.graph = Arc::downgrade(&scope);
        Ok(Box::new(scope))
    }

    fn set_timeout(&mut self, timeout: Duration) {
        self.watchdog().set_timeout(timeout);
    }
}
