//! Keeps a device's captures apart from library calls that synchronise the whole device. Such a
//! call fails during a capture on any thread, and spoils that capture too.

use std::sync::{Condvar, Mutex, PoisonError};
use std::time::Duration;

use super::lock;
use crate::raw::thread::ThreadId;
use crate::raw::{Cause, Result};

/// A capture runs the user's code, which may be waiting for the thread that waits here.
const PATIENCE: Duration = Duration::from_secs(10);

#[derive(Default)]
pub struct CaptureGate {
    /// All of them have one purpose.
    holders: Mutex<Vec<(ThreadId, Purpose)>>,
    left: Condvar,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    Capture,
    NoCapture,
}

/// Keeps the other purpose out until it is dropped.
pub struct Pass(&'static CaptureGate, (ThreadId, Purpose));

impl CaptureGate {
    pub fn enter(&'static self, purpose: Purpose) -> Result<Pass> {
        let thread = ThreadId::current();
        let others = |holders: &[(ThreadId, Purpose)]| {
            holders.first().is_some_and(|(_, theirs)| *theirs != purpose)
        };
        // A call that shuts captures out ends by itself, however long it takes to compile.
        let patience = if purpose == Purpose::Capture { Duration::MAX } else { PATIENCE };
        let waited = self.left.wait_timeout_while(lock(&self.holders), patience, |holders| {
            others(holders) && holders.iter().all(|(holder, _)| *holder != thread)
        });
        let (mut holders, _) = waited.unwrap_or_else(PoisonError::into_inner);
        if others(&holders) {
            return Err(Cause::InUse(
                "a call that synchronises the device, such as planning an FFT, cannot be made \
                 while a graph is captured on that device; make it before the capture",
            ));
        }
        holders.push((thread, purpose));
        Ok(Pass(self, (thread, purpose)))
    }
}

impl Drop for Pass {
    fn drop(&mut self) {
        let mut holders = lock(&self.0.holders);
        if let Some(index) = holders.iter().position(|holder| *holder == self.1) {
            holders.swap_remove(index);
        }
        self.0.left.notify_all();
    }
}
