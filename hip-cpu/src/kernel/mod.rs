//! Kernels, and running them: a launch's blocks on worker threads, a block's threads on fibers.

pub mod abi;
mod block;
mod check;
mod failure;
mod fiber;
mod grid;
mod launch;
mod signals;
mod wave;

pub use check::Kept;
pub use launch::{Arguments, Launch, Shape};

use crate::module::Library;
use crate::status::{Result, Status};
use abi::{KernelRecord, MAX_SHARED_SIZE, Parameter};
use parking_lot::RwLock;
use std::collections::BTreeMap;
use std::ffi::CStr;
use std::sync::Arc;

/// As many threads as a compute unit is said to hold. A worker runs one block at a time, so more
/// resident threads would only add switches.
pub const THREADS_PER_UNIT: u32 = abi::MAX_BLOCK_SIZE;

static LINKED: RwLock<BTreeMap<usize, Kernel>> = RwLock::new(BTreeMap::new());

#[derive(Clone)]
pub struct Kernel {
    record: *const KernelRecord,
    /// The module's code, which holds the record. `None` for a linked kernel.
    library: Option<Arc<Library>>,
}

// SAFETY: a record does not change once its program or module has started.
unsafe impl Send for Kernel {}
// SAFETY: as for Send.
unsafe impl Sync for Kernel {}

impl Kernel {
    /// # Safety
    /// `record` must live as long as `library`, or without one as long as the process.
    pub unsafe fn new(record: *const KernelRecord, library: Option<Arc<Library>>) -> Self {
        Self { record, library }
    }

    pub fn register(self) {
        LINKED.write().insert(self.record().handle, self);
    }

    pub fn linked(handle: usize) -> Result<Self> {
        LINKED.read().get(&handle).cloned().ok_or(Status::INVALID_FUNCTION)
    }

    pub fn record(&self) -> &KernelRecord {
        // SAFETY: `new`'s caller promised that it lives as long as `self`.
        unsafe { &*self.record }
    }

    fn parameters(&self) -> &[Parameter] {
        let record = self.record();
        // SAFETY: the record points to a static array of at least this length.
        unsafe { std::slice::from_raw_parts(record.parameters, record.parameter_count) }
    }

    fn name(&self) -> String {
        // SAFETY: the record points to a string literal.
        let signature = unsafe { CStr::from_ptr(self.record().signature) }.to_string_lossy();
        let name = signature.split_once("Function = ").map_or(&*signature, |(_, name)| name);
        name.strip_suffix(']').unwrap_or(name).trim_start_matches('&').to_owned()
    }

    pub fn max_dynamic_shared(&self) -> usize {
        MAX_SHARED_SIZE.saturating_sub(self.record().static_shared)
    }

    /// How many blocks fit on a compute unit.
    pub fn occupancy(&self, threads: u32, dynamic_shared: usize) -> u32 {
        let shared = self.record().static_shared.saturating_add(dynamic_shared);
        let by_memory = MAX_SHARED_SIZE.checked_div(shared).unwrap_or(MAX_SHARED_SIZE) as u32;
        let whole_waves = threads.next_multiple_of(crate::settings::SETTINGS.wave_width);
        by_memory.min(THREADS_PER_UNIT / whole_waves)
    }
}
