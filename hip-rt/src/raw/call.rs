//! How a HIP call is made: on a live thread, with its device selected, and with its status checked.

use std::ffi::c_int;
use std::io::{self, Write};
use std::marker::PhantomData;
use std::sync::atomic::{AtomicBool, Ordering};

use hip_sys::hipError_t;

use super::cause::{Cause, Result};
use super::status::Status;
use super::thread;

/// Calls a HIP function, on a device if one is given. `as "name"` names the call behind a shim.
/// It needs an `unsafe` block, for the function.
macro_rules! call {
    ($function:ident $arguments:tt $(as $name:literal)?) => {
        $crate::raw::thread::run(|| checked!($function $arguments $(as $name)?))
    };
    ($device:expr, $function:ident $arguments:tt $(as $name:literal)?) => {
        $device.run(|| checked!($function $arguments $(as $name)?))
    };
}

/// The call alone, for code that is already inside one of the `run` functions.
macro_rules! checked {
    ($function:ident $arguments:tt) => {
        $crate::raw::call::check(stringify!($function), hip_sys::$function $arguments)
    };
    ($function:ident $arguments:tt as $name:literal) => {
        $crate::raw::call::check($name, hip_sys::$function $arguments)
    };
}

/// A device's number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ordinal(pub c_int);

impl Ordinal {
    /// Runs `calls` with this device selected, and restores the thread's.
    ///
    /// # Safety
    ///
    /// `calls` and its result can go to another thread while this one waits.
    #[inline]
    pub unsafe fn run<R>(self, calls: impl FnOnce() -> Result<R>) -> Result<R> {
        // SAFETY: the caller's promise.
        unsafe { thread::run(|| self.select_here().and_then(|_selected| calls())) }
    }

    /// [`Self::run`], for calls that must be made even if the device cannot be selected.
    ///
    /// # Safety
    ///
    /// As for [`Self::run`].
    #[inline]
    pub(super) unsafe fn run_regardless(self, calls: impl FnOnce() -> Result) -> Result {
        let both = || {
            let selected = self.select_here();
            calls().and(selected.map(drop))
        };
        // SAFETY: the caller's promise.
        unsafe { thread::run(both) }
    }

    /// Selects the device for HIP calls that others make on this thread.
    pub fn select(self) -> Result<Selected> {
        if thread::is_ending() {
            return Err(Cause::Unsupported("be called from a thread-local's destructor"));
        }
        // SAFETY: the thread is not ending, so the closure runs on it.
        unsafe { thread::run(|| self.select_here()) }
    }

    #[inline]
    fn select_here(self) -> Result<Selected> {
        let mut current = 0;
        // SAFETY: `current` is writable.
        unsafe { checked!(hipGetDevice(&mut current)) }?;
        let previous = (current != self.0).then_some(current);
        if previous.is_some() {
            // SAFETY: it takes a plain number.
            unsafe { checked!(hipSetDevice(self.0)) }?;
        }
        Ok(Selected { previous, this_thread: PhantomData })
    }
}

/// Keeps a device selected on this thread, and restores the earlier one when it is dropped.
#[derive(Debug)]
#[must_use = "the device is selected until this is dropped"]
pub struct Selected {
    previous: Option<c_int>,
    this_thread: PhantomData<*const ()>,
}

impl Drop for Selected {
    #[inline]
    fn drop(&mut self) {
        if let Some(previous) = self.previous {
            // SAFETY: it takes a plain number.
            let _ = unsafe { call!(hipSetDevice(previous)) };
        }
    }
}

#[inline]
pub fn check(call: &'static str, status: hipError_t) -> Result {
    if status == hipError_t::hipSuccess {
        return Ok(());
    }
    // HIP 7 and CUDA keep an error until it is read, and C++ code in this thread would take it
    // for its own.
    // SAFETY: it has no preconditions.
    let _ = unsafe { thread::run(|| Ok(hip_sys::hipGetLastError())) };
    Err(Cause::Call { call, status: Status(status) })
}

/// Reads the status of a query, where `NotReady` only means "still running".
pub(super) fn is_done(query: Result) -> Result<bool> {
    match query {
        Err(Cause::Call { status: Status(hipError_t::hipErrorNotReady), .. }) => Ok(false),
        other => other.map(|()| true),
    }
}

/// Takes a result that cannot be returned, and tells whether it is a success. A kernel's fault
/// that the program has not been told of goes to stderr.
pub fn in_drop(result: Result) -> bool {
    let Err(cause) = result else { return true };
    if cause.mark_reported() {
        let _ = writeln!(io::stderr(), "hip-rt: a kernel failed, and no call has said so: {cause}");
    }
    false
}

impl Cause {
    /// Notes that the program hears of this, and tells whether it is the first fault to be heard.
    pub(crate) fn mark_reported(&self) -> bool {
        static REPORTED: AtomicBool = AtomicBool::new(false);
        self.status().is_some_and(Status::is_fault) && !REPORTED.swap(true, Ordering::Relaxed)
    }
}
