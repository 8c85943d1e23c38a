//! Copies of ordinary host memory, in chunks, through pinned memory, on several threads.
//!
//! One core's `memcpy` is several times slower than the bus. Here each thread fills or empties
//! one of its two pinned chunks while the other is on the bus.

use std::num::NonZero;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, TryLockError};
use std::{iter, mem, thread};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use crate::copy::{self, End};
use crate::error::Step;

use crate::lane::Handle;
use crate::marker::Marker;
use crate::pages::{HostKind, Pages};
use crate::pieces::Pieces;
use crate::span::Span;
use crate::{Device, lock};

/// The bytes of a chunk.
pub(crate) const CHUNK: usize = 2 << 20;
/// With two chunks a thread, this bounds a device's pinned memory.
const MAX_THREADS: usize = 16;
/// Pinning a thread's chunks takes over a millisecond, so one transfer repays only this many.
const MAX_NEW_THREADS: usize = 8;
/// Smaller pieces keep more threads busy on a short transfer, down to this size.
const MIN_PIECE: usize = 512 << 10;
/// Below these sizes, waking the threads costs more than they gain. The driver uploads quickly
/// for as long as the source fits the host's cache.
pub(crate) const LONG_UPLOAD: usize = 24 << 20;
pub(crate) const LONG_DOWNLOAD: usize = 4 << 20;
/// Up to this size, one trip through a chunk beats the driver's download. No upload gains so.
const SHORT_DOWNLOAD: usize = 1 << 20;

struct Chunk {
    pages: Pages,
    /// Follows the chunk's copy in the current transfer. An earlier transfer's stream may be gone.
    fence: Marker,
}

impl Chunk {
    fn new(device: Device) -> Step<Self> {
        Ok(Self {
            pages: Pages::new(device, HostKind::Pinned, CHUNK)?,
            fence: Marker::untimed(device)?,
        })
    }

    fn holding(&self, piece: Span) -> End {
        End::host(piece.packed_at(self.pages.address))
    }
}

/// A thread's two chunks, once it has needed them.
type Pair = Option<[Chunk; 2]>;

fn chunks(pair: &mut Pair, device: Device) -> Step<&[Chunk; 2]> {
    Ok(match pair {
        Some(chunks) => chunks,
        None => pair.insert([Chunk::new(device)?, Chunk::new(device)?]),
    })
}

pub(crate) struct Staging {
    enabled: AtomicBool,
    /// One for each core that the scheduler gave the process.
    pairs: Box<[Mutex<Pair>]>,
    /// The threads beside the caller's; none if they could not be started.
    helpers: OnceLock<Option<ThreadPool>>,
}

impl Staging {
    pub fn new(enabled: bool) -> Self {
        let threads = thread::available_parallelism().map_or(1, NonZero::get).min(MAX_THREADS);
        Self {
            enabled: enabled.into(),
            pairs: (0..threads).map(|_| Mutex::default()).collect(),
            helpers: OnceLock::new(),
        }
    }

    /// Whether long copies should be staged. One core cannot beat the driver.
    pub fn suits_long_copies(&self) -> bool {
        self.pairs.len() > 1 && self.enabled.load(Ordering::Relaxed)
    }

    /// Lends pinned memory for a short download, if there is some to spare.
    pub fn short_download(
        &self,
        device: Device,
        bytes: usize,
        copy: impl FnOnce(&Pages) -> Step,
    ) -> Option<Step> {
        let suits = (1..=SHORT_DOWNLOAD).contains(&bytes) && self.enabled.load(Ordering::Relaxed);
        let mut pair = suits.then(|| self.idle().next())??;
        Some(chunks(&mut pair, device).and_then(|[chunk, _]| copy(&chunk.pages)))
    }

    /// Takes threads for a transfer, or gives `None` if other transfers have them all or an
    /// element exceeds a chunk.
    pub fn crew(&self, lane: Handle, device: End, element: usize) -> Option<Crew<'_>> {
        if element > CHUNK {
            return None;
        }
        let piece = (device.span.bytes() / (2 * self.pairs.len())).clamp(MIN_PIECE, CHUNK);
        let pieces = Pieces::new(device.span, element, piece);
        let ready = self.idle().filter(|pair| pair.is_some()).count();
        let threads = pieces.count().min(ready + MAX_NEW_THREADS);
        let pairs: Vec<_> = self.idle().take(threads).collect();
        let helpers = if pairs.len() > 1 { self.helpers() } else { None };
        (!pairs.is_empty()).then(|| Crew { lane, device, pieces, pairs, helpers })
    }

    fn helpers(&self) -> Option<&ThreadPool> {
        let start = || {
            let pool = ThreadPoolBuilder::new().num_threads(self.pairs.len() - 1);
            pool.thread_name(|_| "hip-rt-copy".into()).build().ok()
        };
        self.helpers.get_or_init(start).as_ref()
    }

    /// Frees the pinned memory.
    pub fn release(&self) {
        self.idle().for_each(|mut pair| *pair = None);
    }

    fn idle(&self) -> impl Iterator<Item = MutexGuard<'_, Pair>> {
        self.pairs.iter().filter_map(|pair| match pair.try_lock() {
            Ok(pair) => Some(pair),
            Err(TryLockError::Poisoned(pair)) => Some(pair.into_inner()),
            Err(TryLockError::WouldBlock) => None,
        })
    }
}

impl Device {
    /// Chooses how copies to and from plain slices go: staged through pinned chunks, large ones by
    /// several threads, or left to the vendor's runtime. It overrides `HIP_RT_STAGING`, whose
    /// default is to stage on `nvidia` only.
    ///
    /// Staging uses no more threads than the process has cores, and at most 64 MiB of pinned
    /// memory for a device.
    pub fn set_staging(&self, enabled: bool) {
        self.0.staging.enabled.store(enabled, Ordering::Relaxed);
    }

    /// Whether copies are staged. See [`set_staging`](Self::set_staging).
    pub fn staging(&self) -> bool {
        self.0.staging.enabled.load(Ordering::Relaxed)
    }
}

/// The threads and chunks of one transfer. It waits for the lane on every way out.
pub(crate) struct Crew<'a> {
    lane: Handle,
    device: End,
    pieces: Pieces,
    pairs: Vec<MutexGuard<'a, Pair>>,
    helpers: Option<&'a ThreadPool>,
}

/// The pieces that one thread takes, with their offsets.
type Share<'a> = &'a mut dyn Iterator<Item = (usize, Span)>;

impl Crew<'_> {
    /// Has `fill` write each piece into a chunk, and copies it to the device.
    ///
    /// # Safety
    ///
    /// The device's end is the caller's to write, in the lane's order.
    pub unsafe fn upload(self, fill: impl Fn(usize, &mut [u8]) -> Step + Sync) -> Step {
        let (lane, device) = (self.lane, self.device);
        self.run(|chunks, share| {
            for (turn, (offset, piece)) in share.enumerate() {
                let chunk = &chunks[turn % 2];
                if turn >= 2 {
                    chunk.fence.finish()?;
                }
                // SAFETY: the chunk is this thread's, holds a piece, and is off the bus.
                fill(offset, unsafe { chunk.pages.elements(piece.bytes()).as_mut() })?;

                // SAFETY: the caller's promise, and the fence guards the chunk.
                unsafe { copy::copy(lane, device.with(piece), chunk.holding(piece)) }?;
                chunk.fence.guard(lane)?;
            }
            Ok(())
        })
    }

    /// Copies each piece into a chunk, and hands it to `drain`.
    ///
    /// # Safety
    ///
    /// The device's end is the caller's to read, in the lane's order.
    pub unsafe fn download(self, drain: impl Fn(usize, &[u8]) + Sync) -> Step {
        let (lane, device) = (self.lane, self.device);
        let deliver = |(offset, bytes, chunk): (usize, usize, &Chunk)| {
            // SAFETY: the chunk is this thread's, and the piece has arrived in it.
            chunk
                .fence
                .finish()
                .map(|()| drain(offset, unsafe { chunk.pages.elements(bytes).as_ref() }))
        };
        self.run(|chunks, share| {
            let mut on_the_bus = None;
            for ((offset, piece), chunk) in share.zip(chunks.iter().cycle()) {
                // SAFETY: the caller's promise, and the chunk's last piece was delivered.
                unsafe { copy::copy(lane, chunk.holding(piece), device.with(piece)) }?;
                chunk.fence.guard(lane)?;
                on_the_bus.replace((offset, piece.bytes(), chunk)).map_or(Ok(()), deliver)?;
            }
            on_the_bus.map_or(Ok(()), deliver)
        })
    }

    fn run(mut self, work: impl Fn(&[Chunk; 2], Share<'_>) -> Step + Sync) -> Step {
        let (device, pieces, next) = (self.lane.device, self.pieces, AtomicUsize::new(0));
        let (count, outcome) = (pieces.count(), Mutex::new(Ok(())));
        let worker = |pair: &mut Pair| {
            let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < count);

            let mut share = iter::from_fn(take).map(|index| pieces.get(index));
            let done = device.run(|| work(chunks(pair, device)?, &mut share));
            if done.is_err() {
                // The other threads find nothing left.
                next.store(count, Ordering::Relaxed);
                *lock(&outcome) = done;
            }
        };
        let (mine, others) = self.pairs.split_at_mut(1);
        match self.helpers {
            Some(helpers) => helpers.in_place_scope(|scope| {
                for pair in others.iter_mut().map(|pair| &mut **pair) {
                    scope.spawn(|_| worker(pair));
                }
                worker(&mut mine[0]);
            }),
            None => worker(&mut mine[0]),
        }
        let finished = self.lane.finish();
        drop(mem::take(&mut self.pairs));
        mem::replace(&mut *lock(&outcome), Ok(())).and(finished)
    }
}

impl Drop for Crew<'_> {
    fn drop(&mut self) {
        // Only a panic leaves chunks here.
        if !self.pairs.is_empty() {
            let _ = self.lane.finish();
        }
    }
}
