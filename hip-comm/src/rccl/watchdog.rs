//! A dead peer leaves the library's kernel spinning, and every wait for its stream with it. So a
//! thread looks for calls that miss their deadline, and aborts the library.

use std::sync::atomic::{AtomicU32, Ordering};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock};
use std::time::{Duration, Instant};
use std::{iter, mem, thread};

use hip_rt::sys::hipError_t;
use hip_rt::{Cause, Result, Stream};
use hip_vendor::{Failure, call};

use super::marks::{self, Marks};
use super::{Library, lock};
use crate::options::overdue;
use crate::sys::{ncclComm_t, ncclSuccess};

const TICK: Duration = Duration::from_millis(20);

/// How long the library gets to stop after an abort, or to free a communicator.
pub(super) const GRACE: Duration = Duration::from_secs(if cfg!(test) { 3 } else { 10 });

/// A communicator of the library.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Raw(pub ncclComm_t);

// SAFETY: any thread may use a communicator; `Watched::calls` lets one do so at a time.
unsafe impl Send for Raw {}
// SAFETY: as above.
unsafe impl Sync for Raw {}

/// Watches the library's communicators of one [`Communicator`](crate::Communicator) or
/// [`Cards`](crate::Cards), which fail together.
pub(crate) struct Watchdog {
    watched: Arc<Watched>,
    /// Dropping the sender stops the thread, which drops the receiver's sender in turn.
    thread: Mutex<Option<(Sender<()>, Receiver<()>)>>,
}

struct Watched {
    library: Library,
    timeout: Mutex<Duration>,
    failure: OnceLock<String>,
    /// The program's stream on each card.
    cards: Vec<(Stream, Marks)>,
    /// Whoever takes one out of this list destroys or aborts it.
    live: Mutex<Vec<Raw>>,
    /// Held by the thread that is in a call, which also sets `inside` as a stream sets its mark.
    calls: Mutex<()>,
    inside: AtomicU32,
}

impl Watchdog {
    #[track_caller]
    pub fn start(streams: &[Stream], timeout: Duration) -> Result<Arc<Self>> {
        let library = Library::get()?;
        let cards = streams.iter().map(|stream| Ok((stream.clone(), Marks::new(stream.device())?)));
        let watched = Arc::new(Watched {
            library,
            timeout: Mutex::new(timeout),
            failure: OnceLock::new(),
            cards: cards.collect::<Result<_>>()?,
            live: Mutex::default(),
            calls: Mutex::default(),
            inside: AtomicU32::new(marks::ENDED),
        });
        let ((stop, stopped), (running, ended)) = (mpsc::channel(), mpsc::channel());
        let theirs = Arc::clone(&watched);
        let watch = move || {
            theirs.watch(&stopped);
            drop((theirs, running));
        };
        thread::Builder::new().name("hip-comm watch".into()).spawn(watch).map_err(Cause::Io)?;
        Ok(Arc::new(Self { watched, thread: Mutex::new(Some((stop, ended))) }))
    }

    pub fn library(&self) -> Library {
        self.watched.library
    }

    pub fn timeout(&self) -> Duration {
        *lock(&self.watched.timeout)
    }

    pub fn set_timeout(&self, timeout: Duration) {
        *lock(&self.watched.timeout) = timeout;
    }

    pub fn check(&self) -> Result<(), Cause> {
        self.watched.failure.get().map_or(Ok(()), |why| Err(Cause::Unavailable(why.clone())))
    }

    pub(super) fn card(&self, index: usize) -> &(Stream, Marks) {
        &self.watched.cards[index]
    }

    pub(super) fn live(&self) -> MutexGuard<'_, Vec<Raw>> {
        lock(&self.watched.live)
    }

    /// Runs calls of the library, during which no watched communicator is freed. After an error
    /// the library's state is unknown, so that fails them all.
    pub(super) fn call(&self, calls: impl FnOnce() -> Result<(), Failure>) -> Result<(), Failure> {
        let _only = lock(&self.watched.calls);
        self.check()?;
        self.watched.inside.store(marks::BEGUN, Ordering::Relaxed);
        let outcome = calls();
        self.watched.inside.store(marks::ENDED, Ordering::Relaxed);
        self.check()?;
        outcome.inspect_err(|failure| match failure {
            Failure::Cause(cause) => self.watched.fail(cause.to_string()),
            Failure::Error(error) => self.watched.fail(error.cause().to_string()),
        })
    }
}

impl Drop for Watchdog {
    /// Lets an abort finish, since the program may be about to exit.
    fn drop(&mut self) {
        if let Some((stop, ended)) = lock(&self.thread).take() {
            drop(stop);
            let _ = ended.recv_timeout(GRACE);
        }
    }
}

impl Watched {
    /// The streams fail before the abort lets their waits return.
    fn fail(&self, why: String) {
        let why = self.failure.get_or_init(|| why);
        self.cards.iter().for_each(|(stream, _)| stream.fail(why.clone()));
    }

    fn watch(&self, stopped: &Receiver<()>) {
        let api = self.library.api;
        self.each_tick(stopped, |waited, _| {
            let timeout = *lock(&self.timeout);
            if waited > timeout {
                self.fail(overdue(&format!("a call of {}", api.name()), timeout));
            } else if let Some(cause) = self.background_error() {
                self.fail(format!("the connection to a peer is lost: {cause}"));
            }
            self.failure.get().is_none()
        });
        let Some(why) = self.failure.get() else { return };
        self.fail(why.clone());
        thread::scope(|scope| {
            scope.spawn(|| self.abort());
            self.each_tick(stopped, |waited, in_call| {
                // A kernel's fault leaves a mark behind as well, but then waits return.
                if in_call > GRACE || (waited > GRACE && self.is_busy()) {
                    eprintln!("hip-comm: {why}; the library does not stop, so the process ends");
                    // Exit handlers would wait for the device.
                    // SAFETY: it takes no pointer.
                    unsafe { libc::_exit(1) };
                }
                true
            });
        });
    }

    /// Tells `go_on` how long the oldest call has been waiting, and how long a thread has been in
    /// the library, until it says no or the watchdog stops.
    fn each_tick(&self, stopped: &Receiver<()>, mut go_on: impl FnMut(Duration, Duration) -> bool) {
        let marks = self.cards.iter().flat_map(|(_, marks)| marks.words());
        let words: Vec<_> = iter::once(&self.inside).chain(marks).collect();
        let (mut waits, mut last) = (vec![Duration::ZERO; words.len()], Instant::now());
        while stopped.recv_timeout(TICK) == Err(RecvTimeoutError::Timeout) {
            // The time for which a scheduler suspends the whole job does not count.
            let tick = mem::replace(&mut last, Instant::now()).elapsed().min(50 * TICK);
            for (word, waited) in words.iter().zip(&mut waits) {
                *waited = if marks::is_unchanged(word) { *waited + tick } else { Duration::ZERO };
            }
            if !go_on(waits.iter().copied().max().unwrap_or_default(), waits[0]) {
                return;
            }
        }
    }

    fn is_busy(&self) -> bool {
        // SAFETY: the streams are alive.
        let query = |stream: &Stream| unsafe { hip_rt::sys::hipStreamQuery(stream.as_raw()) };
        self.cards.iter().any(|(stream, _)| query(stream) == hipError_t::hipErrorNotReady)
    }

    fn background_error(&self) -> Option<Cause> {
        let api = self.library.api;
        lock(&self.live).iter().find_map(|raw| {
            let mut status = ncclSuccess;
            // SAFETY: the lock keeps the communicator alive, and this call only reads its status.
            let asked = unsafe { call!(api, ncclCommGetAsyncError(raw.0, &mut status)) };
            let failed = || api.failed("ncclCommGetAsyncError", status as i32);
            asked.err().or_else(|| (status != ncclSuccess).then(failed))
        })
    }

    /// Freeing one communicator waits for the device, and so for the kernels of the others: all
    /// must be told to stop first.
    fn abort(&self) {
        let (api, live) = (self.library.api, mem::take(&mut *lock(&self.live)));
        // SAFETY: they are ours now, and none is freed before the last call has left the library.
        let abort = |raw: Raw| drop(unsafe { call!(api, ncclCommAbort(raw.0)) });
        // Since the failure is set, no call enters the library again.
        let wait_for_caller = || drop(lock(&self.calls));
        if self.library.aborts_in_two_steps() {
            // SAFETY: it takes no argument.
            let _ = unsafe { call!(api, ncclGroupStart()) };
            live.into_iter().for_each(abort);
            wait_for_caller();
            // SAFETY: it ends the group above.
            let _ = unsafe { call!(api, ncclGroupEnd()) };
        } else {
            wait_for_caller();
            thread::scope(|scope| {
                live.into_iter().for_each(|raw| drop(scope.spawn(move || abort(raw))))
            });
        }
    }
}
