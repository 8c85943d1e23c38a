//! The two moments at which a process loses HIP: in the child of a `fork`, and at exit.

use std::sync::Once;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::thread;
use std::time::{Duration, Instant};

use super::cause::{Cause, Result};

/// Exit waits no longer for a background thread, which may stand behind a kernel that never ends.
const EXIT_WAIT: Duration = Duration::from_secs(2);

static FORKED: AtomicBool = AtomicBool::new(false);
static EXITING: AtomicBool = AtomicBool::new(false);
static IN_BACKGROUND: AtomicUsize = AtomicUsize::new(0);

/// Starts watching. Call it after a HIP call, so that our exit handler runs before HIP's.
pub(super) fn watch() {
    extern "C" fn in_child() {
        FORKED.store(true, Relaxed);
    }
    extern "C" fn at_exit() {
        EXITING.store(true, SeqCst);
        let start = Instant::now();
        while IN_BACKGROUND.load(SeqCst) > 0 && check().is_ok() && start.elapsed() < EXIT_WAIT {
            thread::sleep(Duration::from_micros(100));
        }
    }
    static ONCE: Once = Once::new();
    // SAFETY: the handlers use only statics that are never dropped.
    ONCE.call_once(|| unsafe {
        libc::pthread_atfork(None, None, Some(in_child));
        libc::atexit(at_exit);
    });
}

/// Fails in a forked child. Call it before taking a lock, whose holder may not exist there.
#[inline]
pub fn check() -> Result {
    if FORKED.load(Relaxed) { Err(Cause::Forked) } else { Ok(()) }
}

/// Makes HIP calls for a thread that nobody joins, so that they do not meet HIP's shutdown.
/// Gives `None` once the process is exiting.
pub fn in_background<R>(calls: impl FnOnce() -> R) -> Option<R> {
    IN_BACKGROUND.fetch_add(1, SeqCst);
    let result = (!EXITING.load(SeqCst)).then(calls);
    IN_BACKGROUND.fetch_sub(1, SeqCst);
    result
}
