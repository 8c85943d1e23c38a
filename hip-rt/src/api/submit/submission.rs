use std::any::Any;
use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::sync::Arc;

use hip_sys::hipStream_t;

use crate::engine::raw_stream::RawStream;
use crate::engine::submit::Target;
use crate::{Device, Error, Result, Selected};

/// Where the closure of [`Stream::submit`](crate::Stream::submit) must queue its work.
///
/// A stream has several `hipStream_t` behind it: one for ordinary work, one for each side of an
/// overlap, and one for captures. A library that binds a handle to one keeps that handle as a
/// [`state`](Self::state), and so has the right one each time.
pub struct Submission<'a> {
    target: &'a Target<'a>,
    this_thread: PhantomData<*const ()>,
}

impl<'a> Submission<'a> {
    pub(crate) fn new(target: &'a Target<'a>) -> Self {
        Self { target, this_thread: PhantomData }
    }

    /// The `hipStream_t`, to be used only until the closure returns, or by a state of its own.
    pub fn raw(&self) -> hipStream_t {
        self.target.raw().hip.handle
    }

    /// The stream's device.
    pub fn device(&self) -> Device {
        Device(self.target.stream.device)
    }

    /// Whether the work goes into a graph, and runs only when that is replayed.
    pub fn is_capturing(&self) -> bool {
        self.target.is_capturing()
    }

    /// Makes the stream's device this thread's, until the guard is dropped. Only the closure of
    /// [`Stream::submit_all`](crate::Stream::submit_all) needs to.
    #[track_caller]
    pub fn select(&self) -> Result<Selected> {
        Ok(self.target.stream.device.ordinal.select()?)
    }

    /// Lends the `T` that belongs to this `hipStream_t`, such as a library's handle and its
    /// [`Workspace`](crate::Workspace).
    ///
    /// `make` runs the first time, and again if another submission has borrowed the `T`. The device
    /// is then selected and the `hipStream_t` is not capturing, since a capture is paused
    /// meanwhile. So `make` may bind the stream, make a workspace, and run a first call on that.
    /// It must not touch the submission's arrays, and other work for the stream may be refused.
    ///
    /// The `T` is dropped after the stream's last work and last graph. If it held a buffer or a
    /// clone of the stream, neither would ever be dropped.
    ///
    /// # Errors
    ///
    /// Those of `make`, after which nothing is kept; and a capture that cannot be paused.
    #[track_caller]
    pub fn state<T: Send + 'static, E: From<Error>>(
        &self,
        make: impl FnOnce() -> Result<T, E>,
    ) -> Result<StateGuard<'_, T>, E> {
        let raw = self.target.raw();
        let mut state = raw.take_state();
        if state.is_none() {
            let _selected = self.select()?;
            state = Some(Box::new(Error::of(self.target.outside_capture(make))??));
        }
        let guard = StateGuard { state, raw };
        Error::of(self.target.record(|recording| recording.uses_states = true))?;
        Ok(guard)
    }

    /// In a capture, has the graph keep `value` alive: a plan or a communicator that the work
    /// needs on each replay. Otherwise it does nothing.
    pub fn keep_alive(&self, value: Arc<dyn Any + Send + Sync>) {
        // It fails only in a forked child, where no graph can be replayed.
        let _ = self.target.keep_alive(&value);
    }
}

impl fmt::Debug for Submission<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Submission").field("raw", &self.raw()).finish_non_exhaustive()
    }
}

/// A [state](Submission::state), lent until this is dropped.
pub struct StateGuard<'a, T: Send + 'static> {
    /// Present until the drop.
    state: Option<Box<T>>,
    raw: &'a RawStream,
}

impl<T: Send> Deref for StateGuard<'_, T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.state.as_ref().expect("the guard is alive")
    }
}

impl<T: Send> DerefMut for StateGuard<'_, T> {
    fn deref_mut(&mut self) -> &mut T {
        self.state.as_mut().expect("the guard is alive")
    }
}

impl<T: Send> Drop for StateGuard<'_, T> {
    fn drop(&mut self) {
        self.state.take().into_iter().for_each(|state| self.raw.put_state(state));
    }
}
