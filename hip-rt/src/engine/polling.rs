//! Awaiting a marker. One thread polls for all streams and sleeps in between: a blocking wait
//! spins on most AMD releases and needs a thread for each stream, and a HIP callback would stall
//! its stream, and may not make the HIP calls that a waker can lead to.

use std::panic::{self, AssertUnwindSafe};
use std::pin::Pin;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex, Weak};
use std::task::{Context, Poll, Waker};
use std::time::{Duration, Instant};
use std::{io, mem};

use super::lock;
use super::marker::Marker;
use crate::raw::{Result, process, thread};

/// Short work is not worth a sleep, which takes about this long at least.
const SPIN: Duration = Duration::from_micros(60);
/// The longest sleep, with few futures and with very many.
const SLEEP: Duration = Duration::from_millis(1);
const LONGEST_SLEEP: Duration = Duration::from_millis(50);

enum Watch {
    Waiting(Marker, Option<Waker>),
    Done(Result),
    Taken,
}

impl Watch {
    /// Asks the device, and gives the waker if the wait has just ended.
    fn update(&mut self) -> Option<Waker> {
        let Self::Waiting(marker, waker) = self else { return None };
        let result = match marker.is_done() {
            Ok(false) => return None,
            result => result.map(drop),
        };
        let waker = waker.take();
        *self = Self::Done(result);
        waker
    }
}

/// A future that is ready when a marker is reached.
pub struct Reached(Arc<Mutex<Watch>>);

impl Reached {
    pub fn new(marker: Marker) -> Self {
        Self(Arc::new(Mutex::new(Watch::Waiting(marker, None))))
    }
}

impl Future for Reached {
    type Output = Result;

    fn poll(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<Result> {
        process::check()?;
        // A waker's clone and drop are the user's code, so they happen outside the lock.
        let new = context.waker().clone();
        let mut watch = lock(&self.0);
        let _woken_here = watch.update();
        if let Watch::Waiting(_, waker) = &mut *watch {
            let old = waker.replace(new);
            drop(watch);
            // The first poll hands the marker to the thread.
            if old.is_none() {
                watch_in_background(Arc::downgrade(&self.0))?;
            }
            return Poll::Pending;
        }
        let taken = mem::replace(&mut *watch, Watch::Taken);
        drop(watch);
        match taken {
            Watch::Done(result) => Poll::Ready(result),
            _ => panic!("the future was polled after its end"),
        }
    }
}

impl Drop for Reached {
    /// After this, the thread makes no call for the marker.
    fn drop(&mut self) {
        if process::check().is_ok() {
            let watch = mem::replace(&mut *lock(&self.0), Watch::Taken);
            drop(watch);
        }
    }
}

type Request = Weak<Mutex<Watch>>;

fn watch_in_background(request: Request) -> io::Result<()> {
    static THREAD: Mutex<Option<Sender<Request>>> = Mutex::new(None);
    let mut thread = lock(&THREAD);
    if thread.is_none() {
        let (sender, requests) = mpsc::channel();
        thread::spawn("hip-rt-await", move || serve(&requests))?;
        *thread = Some(sender);
    }
    thread.iter().try_for_each(|sender| sender.send(request.clone())).map_err(io::Error::other)
}

fn serve(requests: &Receiver<Request>) {
    let (mut pending, mut newest, mut round) = (Vec::new(), Instant::now(), Duration::ZERO);
    loop {
        // A short wait gets a quick answer, and many futures take a fifth of a core.
        let sleep = match newest.elapsed() {
            _ if pending.is_empty() => Duration::MAX,
            age if age < SPIN => Duration::ZERO,
            age => (age / 8).min(SLEEP).max(4 * round).min(LONGEST_SLEEP),
        };
        match requests.recv_timeout(sleep) {
            Ok(request) => {
                pending.push(request);
                pending.extend(requests.try_iter());
                newest = Instant::now();
            }
            Err(RecvTimeoutError::Timeout) => {}
            Err(RecvTimeoutError::Disconnected) => return,
        }
        let (start, mut wakers) = (Instant::now(), Vec::new());
        pending.retain(|request| is_still_waiting(request, &mut wakers));
        round = start.elapsed();
        for waker in wakers {
            // One task's panic must not strand the others.
            let _ = panic::catch_unwind(AssertUnwindSafe(|| waker.wake()));
        }
    }
}

fn is_still_waiting(request: &Request, wakers: &mut Vec<Waker>) -> bool {
    let Some(watch) = request.upgrade() else { return false };
    let update = || {
        let mut watch = lock(&watch);
        (watch.update(), matches!(*watch, Watch::Waiting(..)))
    };
    let (waker, waiting) = process::in_background(update).unwrap_or_default();
    wakers.extend(waker);
    waiting
}
