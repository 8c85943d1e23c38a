//! The one door through which work reaches a stream. It checks who owns the memory, picks the
//! lane, and keeps the sides of an overlap, graphs and the host in order with the work.

use std::ptr;
use std::sync::MutexGuard;
use std::sync::atomic::Ordering;

use crate::error::Step;
use crate::graph::Capture;
use crate::lane::{Handle, Lane};
use crate::overlap::Forks;
use crate::region::{Access, Uses};
use crate::{Cause, Stream, lock};

/// Tells a thread from all others that are alive, even while its thread-locals are dropped.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct ThisThread(pub usize);

impl ThisThread {
    #[inline]
    pub fn get() -> Self {
        thread_local!(static MARK: u8 = const { 0 });
        Self(MARK.with(|mark| ptr::from_ref(mark).addr()))
    }
}

/// The state of a stream.
pub(crate) struct Queue {
    /// The first is where work goes outside an overlap.
    pub lanes: Vec<Lane>,
    pub forks: Forks,
    /// A capture has a lane of its own, so the others can always be waited for.
    pub capture: Option<Capture>,
}

impl Stream {
    /// Locks the stream, unless this thread has it locked for [`Stream::with_raw`].
    #[inline]
    pub(crate) fn lock_queue(&self) -> Step<MutexGuard<'_, Queue>> {
        if self.0.lent_to.load(Ordering::Relaxed) == ThisThread::get().0 {
            return Err(Cause::InUse("the stream cannot be used inside its own `with_raw`"));
        }
        Ok(lock(&self.0.queue))
    }

    /// Locks the stream, unless another thread is capturing on it.
    #[inline]
    pub(crate) fn queue(&self) -> Step<MutexGuard<'_, Queue>> {
        let queue = self.lock_queue()?;
        if queue.capture.as_ref().is_some_and(|capture| capture.thread != ThisThread::get()) {
            return Err(Cause::InUse("another thread is capturing a graph on the stream"));
        }
        Ok(queue)
    }

    /// Locks the stream for something that cannot be part of a graph.
    #[inline]
    pub(crate) fn live_queue(&self) -> Step<MutexGuard<'_, Queue>> {
        let queue = self.queue()?;
        if queue.capture.is_some() { Err(Cause::Capturing) } else { Ok(queue) }
    }

    /// Queues work that a graph may capture.
    #[inline]
    pub(crate) fn submit<'a, R>(
        &self,
        uses: impl Uses<'a>,
        work: impl FnOnce(&Lane) -> Step<R>,
    ) -> Step<R> {
        self.device().run(|| self.submit_to(&mut *self.queue()?, uses, work))
    }

    /// Queues work that must really run.
    pub(crate) fn submit_live<'a, R>(
        &self,
        uses: impl Uses<'a>,
        work: impl FnOnce(&Lane) -> Step<R>,
    ) -> Step<R> {
        self.device().run(|| self.submit_to(&mut *self.live_queue()?, uses, work))
    }

    /// The lane for work that the caller finishes before it returns, and so can queue and wait
    /// for without holding up the stream's other threads.
    pub(crate) fn lane_for<'a>(&self, uses: impl Uses<'a>) -> Step<Handle> {
        self.submit_to(&mut *self.live_queue()?, uses, |lane| Ok(lane.handle))
    }

    /// Queues work on two streams as one step.
    pub(crate) fn submit_pair<'a>(
        [(a, a_uses), (b, b_uses)]: [(&Stream, impl Uses<'a>); 2],
        work: impl FnOnce(&Lane, &Lane) -> Step,
    ) -> Step {
        debug_assert!(a != b);
        // Locks are taken in one order everywhere.
        if a.id() < b.id() {
            a.submit_live(a_uses, |first| b.submit_live(b_uses, |second| work(first, second)))
        } else {
            b.submit_live(b_uses, |second| a.submit_live(a_uses, |first| work(first, second)))
        }
    }

    /// Queues work on the locked stream. The caller selects the device if `work` needs it.
    #[inline]
    pub(crate) fn submit_to<'a, R>(
        &self,
        queue: &mut Queue,
        uses: impl Uses<'a>,
        work: impl FnOnce(&Lane) -> Step<R>,
    ) -> Step<R> {
        let live = queue.capture.is_none();
        for used in uses.clone() {
            let allocation = used.region.allocation();
            if allocation.stream != *self && used.access != Access::Arrive {
                allocation.stream.device().must_be(self.device())?;
                return Err(Cause::WrongStream);
            }
            if let Some(memory) = allocation.host().filter(|_| live) {
                memory.admit(used.writes())?;
            }
        }

        if let Some(capture) = &mut queue.capture {
            uses.into_iter().for_each(|used| capture.keep(used));
            return work(&capture.lane);
        }
        let lane = queue.forks.admit(&queue.lanes, uses.clone())?;
        let mut result = work(lane);

        // Work that failed may have been queued in part, so the fences move in any case.
        for memory in uses.into_iter().filter_map(|used| used.region.allocation().host()) {
            let guarded = memory.guard(self, lane.handle);
            result = result.and_then(|value| guarded.map(|()| value));
        }
        result
    }

    /// Waits for all of the stream's work, on both sides of any overlap.
    pub(crate) fn drain(&self) -> Step {
        let Ok(queue) = self.lock_queue() else {
            return self.device().0.roster.finish_all();
        };
        let handles: Vec<_> = queue.lanes.iter().map(|lane| lane.handle).collect();
        drop(queue);
        handles.into_iter().map(Handle::finish).fold(Ok(()), Result::and)
    }
}
