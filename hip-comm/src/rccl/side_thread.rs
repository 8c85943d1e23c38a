//! Runs the library's calls that nothing can interrupt on threads that can be left behind.

use std::sync::{Arc, Mutex, Once, Weak, mpsc};
use std::thread;
use std::time::{Duration, Instant};

use hip_rt::Cause;

use super::lock;
use super::watchdog::GRACE;

/// When each thread that was left behind began. It holds the `Arc` while it runs.
static LEFT_BEHIND: Mutex<Vec<Weak<Instant>>> = Mutex::new(Vec::new());

/// Runs `work` on a new thread, which is left behind after `timeout` and hands its result to
/// `too_late`.
pub(super) fn within<R: Send + 'static>(
    timeout: Duration,
    work: impl FnOnce() -> R + Send + 'static,
    too_late: impl FnOnce(R) + Send + 'static,
) -> Result<Option<R>, Cause> {
    let ((sender, receiver), begun) = (mpsc::sync_channel(0), Arc::new(Instant::now()));
    let running = Arc::downgrade(&begun);
    let run = move || {
        sender.send(work()).unwrap_or_else(|unsent| too_late(unsent.0));
        drop(begun);
    };
    // The library expects a stack of the system's usual size.
    thread::Builder::new().name("hip-comm".into()).stack_size(8 << 20).spawn(run)?;
    let result = receiver.recv_timeout(timeout).ok();
    if result.is_none() {
        static AT_EXIT: Once = Once::new();
        // SAFETY: the function stays loaded, and does not panic.
        AT_EXIT.call_once(|| _ = unsafe { libc::atexit(let_threads_settle) });
        lock(&LEFT_BEHIND).push(running);
    }
    Ok(result)
}

/// In its first seconds a start loads kernels, and crashes if the runtime shuts down under it.
/// Later it only waits on a socket.
extern "C" fn let_threads_settle() {
    let is_young = |thread: &Weak<Instant>| thread.upgrade().is_some_and(|t| t.elapsed() < GRACE);
    while lock(&LEFT_BEHIND).iter().any(is_young) {
        thread::sleep(GRACE / 100);
    }
}
