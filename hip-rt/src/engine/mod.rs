//! The engine: the rules that make the API safe. It reaches HIP only through the raw layer.
//!
//! docs/architecture.md has a map of these modules, and the order of their locks.

pub mod allocate;
pub mod allocation;
pub mod cache;
pub mod capture;
pub mod capture_gate;
pub mod copy;
pub mod device;
pub mod fill;
pub mod freeing;
pub mod graph;
pub mod host_memory;
pub mod marker;
pub mod module;
pub mod overlap;
pub mod pieces;
pub mod polling;
pub mod rank;
pub mod raw_stream;
pub mod region;
pub mod replays;
pub mod settings;
pub mod sides;
pub mod staging;
pub mod stream;
pub mod stream_list;
pub mod submit;
pub mod transfer;
pub mod worker;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks a mutex, poisoned or not: no panic leaves this crate's state half changed, and `Drop`
/// must not panic in turn.
#[inline]
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
