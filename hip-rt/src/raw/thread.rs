//! Keeps HIP calls off threads that are ending.
//!
//! HIP 6.3 frees its state for a thread with that thread's thread-locals, and a call from a later
//! destructor corrupts the heap. Destructors run in reverse order of first use, so a thread-local
//! that is first used just after HIP's tells us when that state is about to go.

use std::cell::Cell;
use std::ffi::c_void;
use std::mem::MaybeUninit;
use std::panic::{self, AssertUnwindSafe};
use std::{io, ptr};

use super::cause::Result;
use super::process;

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    BeforeHip,
    Running,
    Ending,
}

struct Sentinel;

impl Drop for Sentinel {
    fn drop(&mut self) {
        PHASE.set(Phase::Ending);
    }
}

thread_local! {
    /// It has no destructor, so other destructors can read it.
    static PHASE: Cell<Phase> = const { Cell::new(Phase::BeforeHip) };
    static SENTINEL: Sentinel = const { Sentinel };
}

/// Tells a thread from all others that are alive, even while its thread-locals are dropped.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ThreadId(usize);

impl ThreadId {
    #[inline]
    pub fn current() -> Self {
        Self(PHASE.with(|phase| ptr::from_ref(phase).addr()))
    }
}

pub fn is_ending() -> bool {
    PHASE.get() == Phase::Ending
}

/// Starts a thread that nobody joins. This one may be ending.
pub fn spawn(name: &str, work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    let (mut work, mut started) = (Some(work), Ok(()));
    let mut start = || {
        let work = work.take().expect("it runs once");
        started = std::thread::Builder::new().name(name.into()).spawn(work).map(drop);
    };
    if is_ending() {
        // SAFETY: all that the closure holds is `Send`.
        unsafe { on_a_new_thread(&mut start) }?;
    } else {
        start();
    }
    started
}

/// Runs `calls`, which makes a HIP call, here or else on a thread whose HIP state is alive.
///
/// # Safety
///
/// `calls` and its result can go to another thread while this one waits.
#[inline]
pub(super) unsafe fn run<R>(calls: impl FnOnce() -> Result<R>) -> Result<R> {
    process::check()?;
    if PHASE.get() == Phase::Running {
        return calls();
    }
    let (mut calls, mut result) = (Some(calls), None);
    // SAFETY: the caller's promise.
    unsafe { run_first_or_late(&mut || result = calls.take().map(|calls| calls())) }?;
    result.expect("the closure has run")
}

/// # Safety
///
/// As for [`run`].
#[cold]
unsafe fn run_first_or_late(calls: &mut dyn FnMut()) -> io::Result<()> {
    if is_ending() {
        // SAFETY: the caller's promise.
        return unsafe { on_a_new_thread(calls) };
    }
    calls();
    SENTINEL.with(|_| PHASE.set(Phase::Running));
    process::watch();
    Ok(())
}

/// Before Rust 1.87, `std::thread::spawn` can panic in a thread-local's destructor.
///
/// # Safety
///
/// As for [`run`].
unsafe fn on_a_new_thread(calls: &mut dyn FnMut()) -> io::Result<()> {
    extern "C" fn start(job: *mut c_void) -> *mut c_void {
        // SAFETY: it is the `job` below, whose thread waits meanwhile.
        (unsafe { &mut *job.cast::<&mut dyn FnMut()>() })();
        ptr::null_mut()
    }
    let mut outcome = Ok(());
    let mut job: &mut dyn FnMut() =
        &mut || outcome = panic::catch_unwind(AssertUnwindSafe(&mut *calls));
    let mut thread = MaybeUninit::uninit();
    // SAFETY: the caller's promise, and `job` outlives the thread, which is joined here.
    unsafe {
        match libc::pthread_create(thread.as_mut_ptr(), ptr::null(), start, (&raw mut job).cast()) {
            0 => libc::pthread_join(thread.assume_init(), ptr::null_mut()),
            error => return Err(io::Error::from_raw_os_error(error)),
        };
    }
    outcome.map_err(|payload| panic::resume_unwind(payload))
}
