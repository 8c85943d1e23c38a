use std::ffi::c_int;
use std::sync::{OnceLock, PoisonError, RwLock};
use std::time::Duration;
use std::{ptr, thread};

use hip_sys::hipStream_t;

use super::call::{Ordinal, in_drop, is_done};
use super::cause::{Cause, Result};
use super::process;

/// A HIP stream.
pub struct Stream {
    pub handle: hipStream_t,
    pub device: Ordinal,
    owned: bool,
    /// Whether all its work is over, and no more will come.
    closed: RwLock<bool>,
    /// Why its results cannot be trusted, where the runtime does not know.
    pub failure: OnceLock<String>,
}

// SAFETY: HIP streams are locked inside and usable from any thread.
unsafe impl Send for Stream {}
// SAFETY: as above; only `Drop` destroys the stream.
unsafe impl Sync for Stream {}

impl Stream {
    /// A stream that neither waits for the null stream nor holds it up.
    pub fn new(device: Ordinal, priority: c_int) -> Result<Self> {
        let (mut handle, flags) = (ptr::null_mut(), hip_sys::hipStreamNonBlocking);
        // SAFETY: `handle` is writable.
        unsafe { call!(device, hipStreamCreateWithPriority(&mut handle, flags, priority)) }?;
        Ok(Self::of(device, handle, true))
    }

    /// Another library's stream, and its priority.
    ///
    /// # Safety
    ///
    /// `handle` is a stream of `device`, and lives until [`Self::close`].
    pub unsafe fn borrow(device: Ordinal, handle: hipStream_t) -> Result<(Self, c_int)> {
        let mut priority = 0;
        if !handle.is_null() {
            // SAFETY: the caller's promise, and `priority` is writable.
            unsafe { call!(device, hipStreamGetPriority(handle, &mut priority)) }?;
        }
        Ok((Self::of(device, handle, false), priority))
    }

    fn of(device: Ordinal, handle: hipStream_t, owned: bool) -> Self {
        Self { handle, device, owned, closed: RwLock::new(false), failure: OnceLock::new() }
    }

    #[inline]
    pub fn check(&self) -> Result {
        self.failure.get().map_or(Ok(()), |reason| Err(Cause::Unavailable(reason.clone())))
    }

    /// Waits for the work queued so far. Even after an error none of it is still running, so
    /// the caller may give back host memory that the work used.
    pub fn finish(&self) -> Result {
        self.finish_unchecked().and_then(|()| self.check())
    }

    /// [`Self::finish`], for a caller that takes no results, and so can ignore a declared failure.
    pub fn finish_unchecked(&self) -> Result {
        // SAFETY: the stream is alive while it is not closed.
        let wait = || unsafe {
            self.device.run_regardless(|| {
                checked!(hipStreamSynchronize(self.handle)).inspect_err(|_| {
                    while matches!(is_done(checked!(hipStreamQuery(self.handle))), Ok(false)) {
                        thread::yield_now();
                    }
                })
            })
        };
        loop {
            match self.if_open(wait) {
                // This thread is ending, and could not start another to wait for it.
                Err(Cause::Io(_)) => thread::sleep(Duration::from_millis(10)),
                result => return result,
            }
        }
    }

    pub fn is_idle(&self) -> Result<bool> {
        // SAFETY: the stream is alive while it is not closed.
        is_done(self.unless_closed(|| unsafe { call!(self.device, hipStreamQuery(self.handle)) }))
    }

    /// Declares that the stream has finished for good. Waits for it and for its events then
    /// end without a call, so the owner of a borrowed stream may destroy it.
    pub fn close(&self) {
        *self.closed.write().unwrap_or_else(PoisonError::into_inner) = true;
    }

    /// Makes a wait or a query that reads the stream, unless there is nothing left to wait for.
    pub(super) fn unless_closed(&self, wait: impl FnOnce() -> Result) -> Result {
        self.if_open(wait).and_then(|()| self.check())
    }

    fn if_open(&self, wait: impl FnOnce() -> Result) -> Result {
        process::check()?;
        let closed = self.closed.read().unwrap_or_else(PoisonError::into_inner);
        if *closed { Ok(()) } else { wait() }
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        if self.owned {
            // SAFETY: the stream is ours, and each recorded event holds a share in it.
            in_drop(unsafe { call!(self.device, hipStreamDestroy(self.handle)) });
        }
    }
}
