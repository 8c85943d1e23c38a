//! Checks each load and store of a kernel: its bounds, races, and unwritten memory.
//!
//! Each word of memory has a cell, which names the latest write and a read. The kernel's own code,
//! from `hip/cpu_detail/checks.h`, keeps the cells and passes the common cases. It calls this module
//! for memory that is new to it, and for two accesses that nothing simple orders.

mod abi;
mod arrays;
mod bounds;
mod hooks;
mod program;
mod races;
mod record;
mod shadow;
mod unwritten;
mod zeroed;

pub use abi::Checks;
pub use arrays::Array;
pub use record::Record;
pub use shadow::Kept;

use super::Launch;
use super::abi::Block;
use super::failure::{Failure, Outcome};
use super::wave::Lanes;
use abi::{Region, TIME_SHIFT};
use races::Doubt;
use shadow::Shadow;
use std::sync::atomic::Ordering;
use std::{mem, ptr};

/// One worker's part in the checks.
#[repr(C)]
pub struct Checker {
    /// First, because the hooks get from it to the rest.
    checks: Checks,
    block: *mut Block,
    launch: *const Launch,
    record: *const Record,
    /// The shared variables that this launch has declared.
    shared: Vec<(Region, Shadow)>,
    dynamic_shared: Region,
    /// The hints to clear for the next launch.
    used_hints: Vec<usize>,
    regions_added: usize,
    doubts: Vec<Doubt>,
    /// It is reported at the next barrier, unless a write shows first that it is part of a race.
    unwritten_read: Option<Box<Failure>>,
    /// Why a hook stopped its thread.
    failure: Option<Box<Failure>>,
}

impl Checker {
    pub fn new(block: *mut Block) -> Box<Self> {
        // SAFETY: it holds only numbers, and pointers that may be null.
        let mut checks: Checks = unsafe { mem::zeroed() };
        hooks::install(&mut checks);
        Box::new(Self {
            checks,
            block,
            launch: ptr::null(),
            record: ptr::null(),
            shared: Vec::new(),
            dynamic_shared: Region::plain(0, 0, false),
            used_hints: Vec::new(),
            regions_added: 0,
            doubts: Vec::new(),
            unwritten_read: None,
            failure: None,
        })
    }

    /// # Safety
    /// Both must outlive the launch's blocks.
    pub unsafe fn begin_launch(&mut self, launch: &Launch, record: &Record) {
        (self.launch, self.record) = (launch, record);
        if launch.kernel.record().allocates {
            program::open_heap();
        }
        self.checks.store = record.join();
        self.checks.last_tick = (1 << record.tick_bits) - 1;
        (self.checks.regions_used, self.regions_added) = (0, 0);
        for hint in self.used_hints.drain(..) {
            self.checks.hints[hint].access = ptr::null();
        }
        self.shared.clear();
    }

    pub fn begin_block(&mut self, index: u64, dynamic_shared: usize) -> Outcome {
        let (record, shape) = (self.record(), self.launch().shape);
        let number = index as usize % record.signals.len();
        let checks = &mut self.checks;
        checks.origin = (number as u64) << record.tick_bits << TIME_SHIFT;
        checks.signals = &record.signals[number];
        (checks.tick, checks.barrier, checks.has_acquired) = (0, 0, false);
        (checks.released, checks.acquired) = ([0; 32], [0; 32]);
        checks.stepped[..shape.block.count() as usize].fill(0);
        let size = shape.shared;
        self.dynamic_shared = Region::plain(dynamic_shared, size, true);
        if size == 0 { Ok(()) } else { self.share(dynamic_shared, size) }
    }

    /// The lanes of `group`, in the wave that starts at thread `base`, have met in a wave operation.
    pub fn step(&mut self, base: u32, group: u64) {
        let after = self.advance();
        Lanes(group).for_each(|lane| self.checks.stepped[base as usize + lane] = after);
    }

    /// All threads have reached a barrier, or ended.
    pub fn meet(&mut self) -> Outcome {
        self.settle()?;
        // SAFETY: the place is the record's, which outlives the block.
        unsafe { &*self.checks.store }.end.store(0, Ordering::Release);
        self.checks.barrier = self.advance() << TIME_SHIFT;
        self.unwritten_read.take().map_or(Ok(()), Err)
    }

    /// A number above all ticks so far. Once a block's ticks run out, later ones count as earlier.
    fn advance(&mut self) -> u64 {
        let after = self.checks.tick + 1;
        self.checks.tick = after.min(self.checks.last_tick);
        after
    }

    /// What the checks found before a thread stopped, which is the likely cause if it crashed.
    pub fn take_failure(&mut self) -> Option<Box<Failure>> {
        self.failure.take().or_else(|| self.settle().err()).or_else(|| self.unwritten_read.take())
    }

    fn launch<'a>(&self) -> &'a Launch {
        // SAFETY: the caller of `begin_launch` keeps it alive.
        unsafe { &*self.launch }
    }

    fn record<'a>(&self) -> &'a Record {
        // SAFETY: as in `launch`.
        unsafe { &*self.record }
    }

    fn block(&self) -> &Block {
        // SAFETY: the worker owns both the block and this checker.
        unsafe { &*self.block }
    }
}
