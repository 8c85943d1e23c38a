//! The back end on RCCL, or on NCCL, which has the same interface.

mod backlog;
#[cfg(all(test, platform = "cpu"))]
mod fake;
mod handle;
mod library;
mod marks;
mod queue;
mod rank;
mod side_thread;
#[cfg(all(test, platform = "cpu"))]
mod tests;
mod watchdog;

pub(crate) use backlog::Backlog;
pub(crate) use handle::Handle;
pub(crate) use library::Library;
pub(crate) use queue::{Side, queue};
pub(crate) use rank::Rank;
pub(crate) use watchdog::Watchdog;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks a mutex, poisoned or not: no panic leaves this module's state half changed.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
