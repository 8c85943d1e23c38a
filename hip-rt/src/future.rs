//! Awaiting a stream. A thread of the stream's sleeps on events and wakes the tasks: a HIP
//! callback would stall the stream, and may not make the HIP calls that a waker can lead to.

use std::panic::Location;
use std::sync::{Mutex, mpsc};
use std::{io, thread};

use futures_channel::oneshot;

use crate::error::Step;
use crate::marker::Marker;
use crate::{Error, Event, Result, Stream, lock};

type Request = (Event, oneshot::Sender<Step>);

/// The way to a stream's waiting thread, which starts on first use and ends with the stream.
#[derive(Default)]
pub(crate) struct Waiter(Mutex<Option<mpsc::Sender<Request>>>);

impl Waiter {
    fn watch(&self, event: Event) -> Step<oneshot::Receiver<Step>> {
        let mut slot = lock(&self.0);
        let requests = slot.take().map_or_else(spawn, Ok)?;
        let (reply, answer) = oneshot::channel();
        // If a waker's panic ended the thread, this answer is cancelled and the next call starts
        // another.
        *slot = requests.send((event, reply)).is_ok().then_some(requests);
        Ok(answer)
    }
}

fn spawn() -> io::Result<mpsc::Sender<Request>> {
    let (sender, requests) = mpsc::channel::<Request>();
    thread::Builder::new().name("hip-rt-await".into()).spawn(move || {
        for (event, reply) in requests {
            let finished = event.marker.finish();
            // The reply may let the process exit, so the last HIP call comes before it.
            drop(event);
            let _ = reply.send(finished);
        }
    })?;
    Ok(sender)
}

impl Stream {
    /// A future that is ready when the work queued before this call has finished. It runs on any
    /// executor, and dropping it cancels nothing.
    ///
    /// ```
    /// # pollster::block_on(async {
    /// let stream = hip_rt::Device::new(0)?.stream()?;
    /// let mut pinned = stream.pinned::<u32>(4)?;
    /// pinned.copy_from(&*stream.upload(&[1, 2, 3, 4])?)?;
    /// stream.done().await?;
    /// assert_eq!(*pinned.read()?, [1, 2, 3, 4]);
    /// # Ok::<(), hip_rt::Error>(())
    /// # }).unwrap();
    /// ```
    #[track_caller]
    pub fn done(&self) -> impl Future<Output = Result<()>> + Send + use<> {
        let caller = Location::caller();
        let flags = hip_sys::hipEventDisableTiming | hip_sys::hipEventBlockingSync;
        let answer = Marker::new(self.device(), flags)
            .and_then(|marker| self.0.waiter.watch(self.mark(marker)?));
        async move {
            let finished = async { answer?.await.map_err(io::Error::other)? };
            finished.await.map_err(|cause| Error::at(cause, caller))
        }
    }
}
