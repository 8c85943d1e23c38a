//! Runs the threads of one block.
//!
//! Waves take turns, each until all its threads have ended or reached a barrier, or until one seems
//! to be polling. A thread keeps a fiber only while it is paused, so a kernel without barriers and
//! shuffles needs just one.

use super::abi::{Block, Dim3, MAX_BLOCK_SIZE, MAX_WAVE_WIDTH, Pause, reason};
use super::check::{Checker, Record};
use super::failure::{Failure, Outcome, site};
use super::fiber::{self, Fiber};
use super::wave::{self, Lanes};
use super::{Launch, signals};
use crate::fault;
use crate::memory::POISON;
use crate::settings::SETTINGS;
use crate::status::Status;
use parking_lot::Mutex;
use std::collections::VecDeque;
use std::{mem, ptr, slice};

/// What lies after a block's dynamic shared memory, to show an overrun.
static SHARED_MARGIN: [u8; 256] = [0xa5; 256];

/// After this many turns of polling waves, a block may be waiting for one that has not started.
const PATIENCE: u32 = 64;

/// A wave that has given way to the others.
struct Polling {
    wave: usize,
    lanes: u64,
    waiting: u64,
    pauses: [Pause; MAX_WAVE_WIDTH],
}

/// What a system thread needs to run blocks.
pub struct Worker {
    /// Owned. A pointer, because the fibers and the kernel use it too.
    block: *mut Block,
    /// Owned too, and null until the first checked launch.
    checker: *mut Checker,
    thread_indices: Vec<Dim3>,
    fibers: Vec<Fiber>,
    idle: Vec<u16>,
    /// The fiber of each paused thread.
    homes: Vec<u16>,
    /// For each wave, the lanes that wait at the barrier.
    parked: Vec<u64>,
    /// The first thread to reach the barrier, and where that is.
    barrier: Option<(u32, Pause)>,
    agreed: u32,
    /// The lanes of the running wave that wait in a shuffle or a vote.
    waiting: u64,
    /// And those that have given way.
    polling: u64,
    set_aside: VecDeque<Polling>,
    polling_turns: u32,
}

// SAFETY: a worker changes threads only between launches, when its fibers hold no kernel's frames.
unsafe impl Send for Worker {}

static SPARE: Mutex<Vec<Worker>> = Mutex::new(Vec::new());

impl Worker {
    /// Runs the given blocks on this thread, and raises a fault if one fails. `stalled` is called
    /// now and then while a block keeps polling.
    pub fn run(
        launch: &Launch,
        record: Option<&Record>,
        mut blocks: impl Iterator<Item = u64>,
        stalled: &dyn Fn(),
    ) {
        let spare = SPARE.lock().pop();
        let mut worker = spare.unwrap_or_else(Self::new);
        worker.prepare(launch, record);
        let outcome = signals::catching(worker.block, || {
            blocks.try_for_each(|index| worker.run_block(launch, index, stalled))
        });
        match outcome {
            Ok(()) => SPARE.lock().push(worker),
            Err(failure) => {
                // SAFETY: it is null, or a variable of this thread in the launch's kernel.
                if let Some(current) = unsafe { worker.block().current.as_mut() } {
                    *current = ptr::null_mut();
                }
                failure.raise(launch, worker.block().index);
            }
        }
    }

    /// Frees the stacks of one worker that is not in use.
    pub fn drop_spare() {
        SPARE.lock().pop();
    }

    fn new() -> Self {
        // SAFETY: a block holds only numbers and pointers that may be null.
        let block = Box::new(unsafe { mem::zeroed::<Block>() });
        Self {
            block: Box::into_raw(block),
            checker: ptr::null_mut(),
            thread_indices: Vec::new(),
            fibers: Vec::new(),
            idle: Vec::new(),
            homes: vec![0; MAX_BLOCK_SIZE as usize],
            parked: Vec::new(),
            barrier: None,
            agreed: 0,
            waiting: 0,
            polling: 0,
            set_aside: VecDeque::new(),
            polling_turns: 0,
        }
    }

    #[inline(always)]
    fn block(&mut self) -> &mut Block {
        // SAFETY: the worker owns the block, and no fiber runs while the worker is borrowed.
        unsafe { &mut *self.block }
    }

    /// `None` unless the running kernel is checked.
    #[inline(always)]
    fn checker(&mut self) -> Option<&mut Checker> {
        // SAFETY: as in `block`.
        unsafe { self.block().checks.cast::<Checker>().as_mut() }
    }

    fn prepare(&mut self, launch: &Launch, record: Option<&Record>) {
        (self.block().current, self.block().checks) = (ptr::null_mut(), ptr::null_mut());
        if let Some(record) = record {
            if self.checker.is_null() {
                self.checker = Box::into_raw(Checker::new(self.block));
            }
            // SAFETY: the worker owns the checker, and `run` borrows the others to its end.
            unsafe { (*self.checker).begin_launch(launch, record) };
            self.block().checks = self.checker.cast();
        }
        let size = launch.shape.block;
        if self.block().size != size {
            self.thread_indices = (0..size.count()).map(|thread| size.point(thread)).collect();
            self.parked = vec![0; self.thread_indices.len().div_ceil(SETTINGS.wave_width as usize)];
        }
        let thread_indices = self.thread_indices.as_ptr();
        let block = self.block();
        (block.grid, block.size) = (launch.shape.grid, size);
        block.wave_width = SETTINGS.wave_width;
        block.thread_indices = thread_indices;
        block.arguments = launch.arguments.as_ptr();
        block.run = Some(launch.kernel.record().run);
        block.suspend = Some(fiber::suspend);
    }

    fn run_block(&mut self, launch: &Launch, index: u64, stalled: &dyn Fn()) -> Outcome {
        let block = self.block();
        (block.index, block.next, block.ended) = (launch.shape.grid.point(index), 0, 0);
        block.polls = 0;
        self.polling_turns = 0;
        let len = launch.shape.shared;
        // SAFETY: the kernel gives this thread's buffer, which holds twice the most that a launch
        // may ask for. Only the block's threads use it, and they run between these accesses.
        let margin = unsafe {
            let shared = (launch.kernel.record().dynamic_shared)();
            shared.write_bytes(POISON, len);
            shared.add(len).copy_from(SHARED_MARGIN.as_ptr(), SHARED_MARGIN.len());
            shared.add(len)
        };
        if let Some(checker) = self.checker() {
            checker.begin_block(index, margin as usize - len)?;
        }
        self.run_threads(stalled)?;
        // SAFETY: as above.
        if unsafe { slice::from_raw_parts(margin, SHARED_MARGIN.len()) } != SHARED_MARGIN {
            let message = format!("wrote past its {len} bytes of dynamic shared memory");
            return Err(Failure::new(Status::ILLEGAL_ADDRESS, None, message));
        }
        Ok(())
    }

    fn run_threads(&mut self, stalled: &dyn Fn()) -> Outcome {
        loop {
            for wave in 0..self.parked.len() {
                let ready = mem::take(&mut self.parked[wave]);
                self.run_wave(wave, ready)?;
            }
            if !self.set_aside.is_empty() {
                self.run_polling_waves(stalled)?;
            }
            self.checker().map_or(Ok(()), Checker::meet)?;
            let Some((first, barrier)) = self.barrier.take() else {
                return Ok(());
            };
            // Threads that left by `return` drop out of a barrier, as on a device.
            let ended = self.block().ended.checked_sub(1);
            if let Some(thread) = ended.filter(|_| barrier.lanes != 0) {
                let thread = self.thread_indices[thread as usize];
                let cause = format!("thread {thread} ran to the end of the kernel without it");
                return Err(Failure::stuck(first, "barrier", &barrier, &cause));
            }
            self.block().agreed = mem::take(&mut self.agreed);
        }
    }

    #[cold]
    fn run_polling_waves(&mut self, stalled: &dyn Fn()) -> Outcome {
        while let Some(Polling { wave, lanes, waiting, pauses }) = self.set_aside.pop_front() {
            // What it waits for may never come now. Only the first fault is printed.
            fault::check().map_err(|status| Failure::new(status, None, String::new()))?;
            (self.waiting, self.block().pauses) = (waiting, pauses);
            self.run_wave(wave, lanes)?;
            self.polling_turns = (self.polling_turns + 1) % PATIENCE;
            if self.polling_turns == 0 {
                stalled();
            }
        }
        Ok(())
    }

    /// Starts the wave's threads if they are new, and resumes the `ready` ones.
    fn run_wave(&mut self, wave: usize, mut ready: u64) -> Outcome {
        let (threads, width) = (self.thread_indices.len() as u32, self.block().wave_width);
        let base = wave as u32 * width;
        self.block().end = threads.min(base + width);
        while self.block().next < self.block().end {
            let fiber = self.idle.pop().map_or_else(|| self.add_fiber(), Ok)?;
            self.resume(fiber, wave)?;
        }
        loop {
            for lane in Lanes(ready) {
                let thread = base + lane as u32;
                self.block().thread = thread;
                self.resume(self.homes[thread as usize], wave)?;
            }
            if self.polling != 0 {
                self.set_aside(wave);
                return Ok(());
            }
            let (waiting, parked) = (self.waiting, self.parked[wave]);
            let Some(first) = Lanes(waiting).next() else {
                return Ok(());
            };
            let block = self.block();
            // SAFETY: `waiting` holds the lanes that paused and have not been resumed.
            let group = unsafe { wave::next_group(block, waiting, parked) };
            ready = group.ok_or_else(|| {
                let cause = "its mask does not match the lanes that reach it";
                Failure::stuck(base + first as u32, "wave operation", &block.pauses[first], cause)
            })?;
            wave::exchange(block, ready);
            self.waiting &= !ready;
            if let Some(checker) = self.checker() {
                checker.step(base, ready);
            }
        }
    }

    #[cold]
    fn set_aside(&mut self, wave: usize) {
        let (lanes, waiting) = (mem::take(&mut self.polling), mem::take(&mut self.waiting));
        let pauses = self.block().pauses;
        self.set_aside.push_back(Polling { wave, lanes, waiting, pauses });
    }

    #[cold]
    fn add_fiber(&mut self) -> Result<u16, Box<Failure>> {
        let number = self.fibers.len();
        self.fibers.push(Fiber::new(self.block, number).map_err(|error| {
            Failure::new(Status::OUT_OF_RESOURCES, None, format!("cannot map a stack: {error}"))
        })?);
        Ok(number as u16)
    }

    /// Runs a fiber of `wave`, and notes where it stops.
    #[inline(always)]
    fn resume(&mut self, fiber: u16, wave: usize) -> Outcome {
        // SAFETY: `prepare` has set the block up, and the worker stays on this thread until no
        // fiber is paused.
        unsafe { self.fibers[usize::from(fiber)].resume() };
        let block = self.block();
        let (reason, thread, lane) = (block.reason, block.thread, block.lane());
        self.homes[thread as usize] = fiber;
        match reason {
            reason::WAVE => self.waiting |= 1 << lane,
            reason::BARRIER => self.park(thread, wave, lane)?,
            reason::POLL => self.polling |= 1 << lane,
            reason::IDLE => self.idle.push(fiber),
            _ => {
                let found = self.checker().and_then(Checker::take_failure);
                return Err(found.unwrap_or_else(|| Failure::crash(self.block())));
            }
        }
        Ok(())
    }

    #[inline(always)]
    fn park(&mut self, thread: u32, wave: usize, lane: usize) -> Outcome {
        // SAFETY: as in `block`.
        let pause = unsafe { &(*self.block).pauses[lane] };
        let (first, barrier) = self.barrier.get_or_insert((thread, *pause));
        if barrier.line != pause.line {
            let other = self.thread_indices[*first as usize];
            let cause = format!("thread {other} waits at {}", site(barrier));
            return Err(Failure::stuck(thread, "barrier", pause, &cause));
        }
        self.parked[wave] |= 1 << lane;
        self.agreed += pause.value as u32;
        Ok(())
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        // SAFETY: both came from a Box, and no fiber runs again.
        unsafe {
            drop(Box::from_raw(self.block));
            if !self.checker.is_null() {
                drop(Box::from_raw(self.checker));
            }
        }
    }
}
