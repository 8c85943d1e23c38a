//! Copies of ordinary host memory, in chunks, through pinned memory, on several threads.
//!
//! One core's `memcpy` is several times slower than the bus. Here each thread fills or empties
//! one of its two pinned chunks while the other is on the bus.

use std::num::NonZero;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};
use std::{iter, thread};

use super::lock;
use super::marker::{EventPool, Marker};
use super::pieces::Pieces;
use super::worker::{Worker, run_together};
use crate::raw::copy::{End, Queue};
use crate::raw::memory::{Block, Kind};
use crate::raw::span::Span;
use crate::raw::stream::Stream;
use crate::raw::{Ordinal, Result, in_drop};

/// The bytes of a chunk.
pub const CHUNK: usize = 2 << 20;
/// With two chunks a thread, this bounds a device's staging memory.
const MAX_THREADS: usize = 16;
/// Pinning a thread's chunks takes over a millisecond, so one transfer repays only this many.
const MAX_NEW_THREADS: usize = 8;
/// Smaller pieces keep more threads busy on a short transfer, down to this size.
const MIN_PIECE: usize = 512 << 10;

/// One thread's part of the staging memory. Both parts are made when first needed.
#[derive(Default)]
pub struct Slot {
    chunks: Chunks,
    worker: Option<Worker>,
}

type Chunks = Option<[Block; 2]>;

/// They start as zeros, so every byte of them is initialised.
fn chunks(chunks: &mut Chunks, device: Ordinal) -> Result<&[Block; 2]> {
    let new = || {
        let block = Block::new(device, Kind::Host, CHUNK)?;
        // SAFETY: the block is ours, and the host reaches it.
        unsafe { block.address.write_bytes(0, CHUNK) };
        Result::Ok(block)
    };
    Ok(match chunks {
        Some(chunks) => chunks,
        None => chunks.insert([new()?, new()?]),
    })
}

impl Slot {
    pub fn chunk(&mut self, device: Ordinal) -> Result<&Block> {
        Ok(&chunks(&mut self.chunks, device)?[0])
    }
}

pub struct Staging {
    pub enabled: AtomicBool,
    /// One for each core that the scheduler gave the process. Nothing ever waits for one.
    slots: Box<[Mutex<Slot>]>,
}

impl Staging {
    pub fn new(enabled: bool) -> Self {
        let threads = thread::available_parallelism().map_or(1, NonZero::get).min(MAX_THREADS);
        Self { enabled: enabled.into(), slots: (0..threads).map(|_| Mutex::default()).collect() }
    }

    pub fn is_enabled(&self) -> bool {
        self.enabled.load(Ordering::Relaxed)
    }

    /// Whether long copies should be staged. One core cannot beat the driver.
    pub fn suits_long_copies(&self) -> bool {
        self.slots.len() > 1 && self.is_enabled()
    }

    /// Takes threads for a transfer, or gives `None` if other transfers have them all or an
    /// element exceeds a chunk.
    pub fn begin<'a>(
        &'a self,
        stream: &'a Arc<Stream>,
        events: &'static EventPool,
        device: End,
        element: usize,
    ) -> Option<Transfer<'a>> {
        if element > CHUNK {
            return None;
        }
        let piece = (device.span.bytes() / (2 * self.slots.len())).clamp(MIN_PIECE, CHUNK);
        let pieces = Pieces::new(device.span, element, piece);
        let ready = self.idle().filter(|slot| slot.chunks.is_some()).count();
        let slots = Vec::from_iter(self.idle().take(pieces.count().min(ready + MAX_NEW_THREADS)));
        let route = Route { stream, events, device };
        (!slots.is_empty()).then(|| Transfer { route, pieces, slots })
    }

    /// Frees the pinned memory.
    pub fn release(&self) {
        self.idle().for_each(|mut slot| slot.chunks = None);
    }

    pub fn idle(&self) -> impl Iterator<Item = MutexGuard<'_, Slot>> {
        self.slots.iter().filter_map(|slot| match slot.try_lock() {
            Ok(slot) => Some(slot),
            Err(TryLockError::Poisoned(slot)) => Some(slot.into_inner()),
            Err(TryLockError::WouldBlock) => None,
        })
    }
}

/// The way between chunks and the device's end of a transfer.
#[derive(Clone, Copy)]
struct Route<'a> {
    stream: &'a Arc<Stream>,
    events: &'static EventPool,
    device: End,
}

impl Route<'_> {
    /// Queues the copy of a piece, and gives the marker after which its chunk is off the bus.
    ///
    /// # Safety
    ///
    /// The stream is not closed, the device's end is the caller's to use in its order, and the
    /// chunk is left alone until the marker.
    unsafe fn copy(self, piece: Span, chunk: &Block, upload: bool) -> Result<Marker> {
        let (device, host) = (self.device.with(piece), End::host(piece.packed_at(chunk.address)));
        let (to, from) = if upload { (device, host) } else { (host, device) };
        // SAFETY: the caller's promise.
        unsafe {
            Queue { stream: self.stream, capturing: false }.copy(to, from)?;
            self.events.record_or_finish(self.stream)
        }
    }
}

/// The threads and chunks of one transfer. It waits for the stream on every way out.
pub struct Transfer<'a> {
    route: Route<'a>,
    pieces: Pieces,
    slots: Vec<MutexGuard<'a, Slot>>,
}

/// The pieces that one thread takes, with their offsets.
type Assigned<'a> = &'a mut dyn Iterator<Item = (usize, Span)>;

impl Transfer<'_> {
    /// Has `fill` overwrite a chunk with each piece, and copies it to the device.
    ///
    /// # Safety
    ///
    /// The stream is not closed, and the device's end is the caller's to write in its order.
    pub unsafe fn upload(self, fill: impl Fn(usize, &mut [u8]) -> Result + Sync) -> Result {
        let route = self.route;
        self.run(|chunks, pieces| {
            let mut fences: [Option<Marker>; 2] = [None, None];
            for (turn, (offset, piece)) in pieces.enumerate() {
                let (chunk, fence) = (&chunks[turn % 2], &mut fences[turn % 2]);
                fence.take().map_or(Ok(()), |fence| fence.finish())?;
                // SAFETY: the chunk is this thread's, and is off the bus.
                fill(offset, unsafe { chunk.head(piece.bytes()).as_mut() })?;
                // SAFETY: the caller's promise, and the fence guards the chunk.
                *fence = Some(unsafe { route.copy(piece, chunk, true) }?);
            }
            Ok(())
        })
    }

    /// Copies each piece into a chunk, and hands it to `drain`.
    ///
    /// # Safety
    ///
    /// The stream is not closed, and the device's end is the caller's to read in its order.
    pub unsafe fn download(self, drain: impl Fn(usize, &[u8]) + Sync) -> Result {
        let route = self.route;
        let deliver = |(offset, bytes, chunk, fence): (usize, usize, &Block, Marker)| {
            // SAFETY: the chunk is this thread's, and the piece has arrived in it.
            fence.finish().map(|()| drain(offset, unsafe { chunk.head(bytes).as_ref() }))
        };
        self.run(|chunks, pieces| {
            let mut on_the_bus = None;
            for ((offset, piece), chunk) in pieces.zip(chunks.iter().cycle()) {
                // SAFETY: the caller's promise, and the chunk's last piece was delivered.
                let fence = unsafe { route.copy(piece, chunk, false) }?;
                on_the_bus
                    .replace((offset, piece.bytes(), chunk, fence))
                    .map_or(Ok(()), deliver)?;
            }
            on_the_bus.map_or(Ok(()), deliver)
        })
    }

    fn run(mut self, work: impl Fn(&[Block; 2], Assigned<'_>) -> Result + Sync) -> Result {
        let (device, pieces, next) = (self.route.stream.device, self.pieces, AtomicUsize::new(0));
        let (count, outcome) = (pieces.count(), Mutex::new(Ok(())));
        let take_part = &|mine: &mut Chunks| {
            let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < count);
            let mut assigned = iter::from_fn(take).map(|index| pieces.get(index));
            let done = chunks(mine, device).and_then(|chunks| work(chunks, &mut assigned));
            if done.is_err() {
                // The other threads find nothing left.
                next.store(count, Ordering::Relaxed);
                *lock(&outcome) = done;
            }
        };
        let (mine, others) = self.slots.split_first_mut().expect("a transfer has a slot");
        let mut jobs = Vec::new();
        for Slot { chunks, worker } in others.iter_mut().map(|slot| &mut **slot) {
            // A thread that cannot be started leaves its pieces to the others.
            *worker = worker.take().or_else(|| Worker::start().ok());
            if let Some(worker) = worker {
                jobs.push((&*worker, Box::new(move || take_part(chunks)) as _));
            }
        }
        run_together(jobs, || take_part(&mut mine.chunks));
        let finished = self.route.stream.finish();
        self.slots.clear();
        outcome.into_inner().unwrap_or_else(PoisonError::into_inner).and(finished)
    }
}

impl Drop for Transfer<'_> {
    fn drop(&mut self) {
        // Only a panic leaves slots here.
        if !self.slots.is_empty() {
            in_drop(self.route.stream.finish());
        }
    }
}
