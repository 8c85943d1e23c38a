//! One thread's random program.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Mutex;
use std::{env, mem};

use fastrand::Rng;
use hip_rt::{Device, Error, Graph, Result, Stream};

use crate::memory::Memory;
use crate::visitors;
use crate::work::Work;

/// Few sizes, so that blocks are reused at once.
const LENGTHS: [usize; 4] = [1, 16, 17, 64];
const MAX_BUFFERS: usize = 14;
const MAX_GRAPHS: usize = 2;

/// What the threads share: a stream of each device, and buffers that change hands.
pub struct Commons {
    streams: Vec<Stream>,
    exchange: Mutex<Vec<Memory>>,
    /// Whether programs may leak.
    forgets: bool,
}

impl Commons {
    pub fn new(forgets: bool) -> Result<Self> {
        let devices = 0..Device::count()?.min(2);
        let streams = devices.map(|index| Device::new(index)?.stream()).collect::<Result<_>>()?;
        Ok(Self { streams, exchange: Mutex::default(), forgets })
    }

    pub fn check(&self) -> Result<()> {
        self.exchange.lock().unwrap().iter().try_for_each(Memory::check)
    }
}

pub struct Worker<'a> {
    commons: &'a Commons,
    random: Rng,
    /// This thread's own streams, on which alone it captures, and then the shared ones.
    streams: Vec<Stream>,
    buffers: Vec<Memory>,
    graphs: Vec<(Graph, Vec<Work>)>,
    /// The work of the capture in progress.
    captured: Option<Vec<Work>>,
    depth: usize,
    operations: u64,
}

impl<'a> Worker<'a> {
    pub fn new(commons: &'a Commons, seed: u64) -> Result<Self> {
        let own = commons.streams.iter().map(|shared| shared.device().stream());
        Ok(Self {
            streams: own.chain(commons.streams.iter().cloned().map(Ok)).collect::<Result<_>>()?,
            commons,
            random: Rng::with_seed(seed),
            buffers: Vec::new(),
            graphs: Vec::new(),
            captured: None,
            depth: 0,
            operations: 0,
        })
    }

    pub fn run(mut self, operations: u64) -> Result<()> {
        while self.operations < operations {
            let stream = self.any_stream();
            match (0..self.random.usize(1..6)).try_for_each(|_| self.step(&stream)) {
                Err(error) if is_injected(&error) => (self.depth, self.captured) = (0, None),
                outcome => outcome?,
            }
        }
        self.buffers.iter().try_for_each(Memory::check)
    }

    /// Does one random thing on `stream`.
    fn step(&mut self, stream: &Stream) -> Result<()> {
        self.operations += 1;
        let (choice, live) = (self.random.u32(..100), self.captured.is_none());
        match choice {
            0..8 if self.depth < 3 => self.overlap(stream),
            8..10 if live && !self.commons.streams.contains(stream) => self.capture(stream),
            10..15 if live => self.replay(),
            15..17 if live => self.exchange(),
            17 if self.depth == 0 && self.random.u32(..20) == 0 => self.replace_stream(),
            26..46 if !live => self.refused_moves(stream),
            18..26 if self.buffers.len() < MAX_BUFFERS => self.allocate(stream),
            _ => match self.take(|memory| memory.stream() == stream) {
                Some(memory) => self.operate(memory),
                None => self.allocate(stream),
            },
        }
    }

    fn operate(&mut self, mut memory: Memory) -> Result<()> {
        if self.random.u32(..10) == 0 {
            if self.commons.forgets && self.random.u32(..200) == 0 {
                mem::forget(memory);
            }
            return Ok(());
        }
        let outcome = self.act(&mut memory);
        if outcome.is_err() && self.captured.is_none() {
            memory.learn_contents()?;
        }
        self.buffers.push(memory);
        outcome
    }

    fn act(&mut self, memory: &mut Memory) -> Result<()> {
        let (stream, live) = (memory.stream().clone(), self.captured.is_none());
        match self.random.u32(5..100) {
            5..7 if live => visitors::rayon_jobs(memory, self.random.u32(..))?,
            7..8 if live => visitors::ending_thread(memory, self.random.u32(..))?,
            8..10 => self.misuse(memory),
            10..18 if live => memory.check()?,
            10..18 => assert!(memory.check().is_err()),
            18..22 if live => {
                let index = self.random.usize(..memory.len());
                memory.write(index, self.random.u32(..), self.random.bool())?;
            }
            22..32 => {
                let target = self.any_stream();
                let possible = live && target.device() == stream.device() && !memory.in_a_graph();
                let moved = memory.move_to(&target);
                assert_eq!(
                    *memory.stream(),
                    if moved.is_ok() { target.clone() } else { stream.clone() }
                );
                if !moved.as_ref().is_err_and(is_injected) {
                    assert_eq!(moved.is_ok(), possible || target == stream);
                }
            }
            32..40 => self.peer(memory)?,
            40..55 => {
                let work = Work::queue(&mut self.random, memory, None)?;
                self.did(work);
            }
            _ => {
                let source = self.take(|source| *source.stream() == stream);
                let work = Work::queue(&mut self.random, memory, source.as_ref())?;
                self.did(work);
                self.buffers.extend(source);
            }
        }
        Ok(())
    }

    /// Copies from another stream's buffer without a move.
    fn misuse(&mut self, memory: &mut Memory) {
        if let Some(foreign) = self.take(|other| other.stream() != memory.stream()) {
            assert!(
                memory.slice_mut(..1).unwrap().copy_from(&foreign.slice(..1).unwrap()).is_err()
            );
            self.buffers.push(foreign);
        }
    }

    /// Tries to move each buffer to or from a stream that is capturing.
    fn refused_moves(&mut self, capturing: &Stream) -> Result<()> {
        let other = self.any_stream();
        for memory in self.buffers.iter_mut().filter(|_| other != *capturing) {
            let target = if memory.stream() == capturing { &other } else { capturing };
            assert!(memory.move_to(target).is_err());
        }
        Ok(())
    }

    fn allocate(&mut self, stream: &Stream) -> Result<()> {
        let len = LENGTHS[self.random.usize(..LENGTHS.len())];
        let memory = match self.random.u32(..10) {
            0 => Memory::host(stream.pinned(len)?),
            1 => Memory::host(stream.managed(len)?),
            2 | 3 if self.captured.is_none() => {
                let contents: Vec<_> = (0..len).map(|_| self.random.u32(..)).collect();
                Memory::device(stream.upload(&contents)?, contents)
            }
            _ => {
                let memory = Memory::device(stream.zeros(len)?, vec![0; len]);
                self.did(Work::zeroing(&memory));
                memory
            }
        };
        self.buffers.push(memory);
        Ok(())
    }

    fn peer(&mut self, memory: &mut Memory) -> Result<()> {
        let Some(source) = self.take(|_| true) else {
            return Ok(());
        };
        let apart = source.stream().device() != memory.stream().device();
        let possible = !(apart && (source.is_host() || memory.is_host()))
            && (self.captured.is_none() || source.stream() == memory.stream());
        match Work::queue_peer(memory, &source) {
            Ok(work) if possible => self.did(work),
            Err(error) if is_injected(&error) => return Err(error),
            outcome => assert!(!possible && outcome.is_err(), "{:?}", outcome.err()),
        }
        self.buffers.push(source);
        Ok(())
    }

    /// Both sides may use any buffer, so the model is their sequence.
    fn overlap(&mut self, stream: &Stream) -> Result<()> {
        self.depth += 1;
        let this = RefCell::new(&mut *self);
        let side = |side: &Stream| this.borrow_mut().body(side);
        let outcome = survive(|| stream.overlap(side, side));
        self.depth -= 1;
        outcome.map(drop)
    }

    fn capture(&mut self, stream: &Stream) -> Result<()> {
        // A refused call can only do harm to a fence that has work before it.
        if let Some(mut memory) = self.take(|memory| memory.is_host() && memory.stream() == stream)
        {
            let work = Work::queue(&mut self.random, &mut memory, None)?;
            self.did(work);
            self.buffers.push(memory);
        }
        self.captured = Some(Vec::new());
        self.depth += 1;
        let graph = survive(|| stream.capture(|side| self.body(side)))?;
        self.depth -= 1;
        self.graphs.extend(graph.zip(self.captured.take()));
        if self.random.bool() {
            self.buffers.iter().filter(|memory| memory.is_host()).try_for_each(Memory::check)?;
        }
        if self.graphs.len() > MAX_GRAPHS {
            let oldest = self.graphs.remove(0);
            if self.commons.forgets && self.random.u32(..50) == 0 {
                mem::forget(oldest);
            }
        }
        Ok(())
    }

    /// The closure of an overlap or a capture: a few steps, and now and then a panic.
    fn body(&mut self, stream: &Stream) -> Result<()> {
        (0..self.random.usize(..5)).try_for_each(|_| self.step(stream))?;
        if self.random.u32(..12) == 0 {
            panic::resume_unwind(Box::new(Planned));
        }
        Ok(())
    }

    fn replay(&mut self) -> Result<()> {
        if let Some((graph, works)) = self.random.choice(&self.graphs) {
            if let Err(error) = graph.replay() {
                let mut touched = self.buffers.iter().filter(|memory| memory.in_a_graph());
                touched.try_for_each(Memory::learn_contents)?;
                // They also hold buffers that only they can read.
                self.graphs.clear();
                return Err(error);
            }
            works.iter().for_each(Work::apply);
        }
        Ok(())
    }

    /// Leaves a buffer for any thread, and takes the one that has waited longest.
    fn exchange(&mut self) -> Result<()> {
        let Some(mut memory) = self.take(|memory| !memory.in_a_graph()) else {
            return Ok(());
        };
        memory.move_to(&self.commons.streams[memory.stream().device().index()])?;
        let mut exchange = self.commons.exchange.lock().unwrap();
        exchange.push(memory);
        if exchange.len() > 2 {
            self.buffers.push(exchange.remove(0));
        }
        Ok(())
    }

    /// Drops one of this thread's streams with all that is on it, work in flight included.
    fn replace_stream(&mut self) -> Result<()> {
        let index = self.random.usize(..self.commons.streams.len());
        let new = self.streams[index].device().stream()?;
        let old = mem::replace(&mut self.streams[index], new);
        self.graphs.retain(|(graph, _)| *graph.stream() != old);
        self.buffers.retain(|memory| *memory.stream() != old);
        Ok(())
    }

    fn did(&mut self, work: Work) {
        match &mut self.captured {
            Some(works) => works.push(work),
            None => work.apply(),
        }
    }

    fn take(&mut self, wanted: impl Fn(&Memory) -> bool) -> Option<Memory> {
        self.random.shuffle(&mut self.buffers);
        let index = self.buffers.iter().position(wanted)?;
        Some(self.buffers.swap_remove(index))
    }

    fn any_stream(&mut self) -> Stream {
        self.streams[self.random.usize(..self.streams.len())].clone()
    }
}

/// Whether hip-cpu has failed a call on request. Refusals have no status.
fn is_injected(error: &Error) -> bool {
    error.status().is_some() && env::var_os("HIP_CPU_FAIL_CALL").is_some()
}

struct Planned;

/// Gives `None` after a planned panic. Any other panic is a failure, and goes on.
fn survive<T>(work: impl FnOnce() -> Result<T>) -> Result<Option<T>> {
    match panic::catch_unwind(AssertUnwindSafe(work)) {
        Ok(outcome) => outcome.map(Some),
        Err(payload) if payload.is::<Planned>() => Ok(None),
        Err(payload) => panic::resume_unwind(payload),
    }
}
