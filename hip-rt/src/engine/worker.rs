//! Threads that run borrowed closures.
//!
//! A rayon pool would not do: a rayon job that waits for one runs its own pool's other jobs
//! meanwhile, and hangs if they need a lock that it holds.

use std::panic::{self, AssertUnwindSafe};
use std::sync::mpsc::{self, Sender};
use std::{io, mem, thread};

use crate::raw;

type Job<'a> = Box<dyn FnOnce() + Send + 'a>;

pub struct Worker(Sender<(Job<'static>, Sender<thread::Result<()>>)>);

impl Worker {
    pub fn start() -> io::Result<Self> {
        let (sender, jobs) = mpsc::channel();
        let worker = Self(sender);
        raw::thread::spawn("hip-rt-copy", move || {
            for (job, reply) in jobs {
                let _ = reply.send(panic::catch_unwind(AssertUnwindSafe(job)));
            }
        })?;
        Ok(worker)
    }
}

/// Runs each job on its worker and `own` on this thread, waits for all, and passes on a panic.
pub fn run_together<'a>(jobs: Vec<(&Worker, Job<'a>)>, own: impl FnOnce()) {
    let (reply, replies) = mpsc::channel();
    for (worker, job) in jobs {
        // SAFETY: this function ends only when each job has run or been dropped, since the replies
        // end only when every clone of their sender is gone, and that goes after its job.
        let job = unsafe { mem::transmute::<Job<'a>, Job<'static>>(job) };
        let _ = worker.0.send((job, reply.clone()));
    }
    drop(reply);
    let own = panic::catch_unwind(AssertUnwindSafe(own));
    let outcomes = Vec::from_iter(replies);
    if let Err(payload) = outcomes.into_iter().fold(own, Result::and) {
        panic::resume_unwind(payload);
    }
}
