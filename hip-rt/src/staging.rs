//! Copies of ordinary host memory, in chunks, through pinned memory, on several threads.
//!
//! One core's `memcpy` is several times slower than the bus. Here each thread fills or empties
//! one of its two pinned chunks while the other is on the bus.

use std::num::NonZero;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, TryLockError};
use std::{mem, panic, thread};

use crate::Device;
use crate::copy::{self, End};
use crate::error::Step;
use crate::fence::{HostKind, HostMemory};
use crate::lane::Handle;
use crate::span::Span;

/// The bytes of a chunk.
pub(crate) const CHUNK: usize = 2 << 20;
/// With two chunks a thread, this bounds a device's pinned memory.
const MAX_THREADS: usize = 12;
/// Below this many bytes, the threads cost more than they gain.
const THRESHOLD: usize = 4 * CHUNK;

/// A thread's two chunks, once it has needed them.
type Pair = Option<[HostMemory; 2]>;

pub(crate) struct Staging {
    enabled: AtomicBool,
    /// One for each core that the scheduler gave the process.
    pairs: Box<[Mutex<Pair>]>,
}

impl Staging {
    pub fn new(enabled: bool) -> Self {
        let threads = thread::available_parallelism()
            .map_or(1, NonZero::get)
            .min(MAX_THREADS);
        Self {
            enabled: enabled.into(),
            pairs: (0..threads).map(|_| Mutex::default()).collect(),
        }
    }

    /// Whether a plain copy of this size should be staged.
    pub fn suits(&self, bytes: usize) -> bool {
        bytes >= THRESHOLD && self.enabled.load(Ordering::Relaxed)
    }

    /// Takes threads for a transfer, or gives `None` if other transfers have them all or an
    /// element exceeds a chunk.
    pub fn crew(&self, lane: Handle, device: End, element: usize) -> Option<Crew<'_>> {
        let pieces = Pieces::new(device.span, element)?;
        let pairs: Vec<_> = self.idle().take(pieces.count()).collect();
        (!pairs.is_empty()).then_some(Crew {
            lane,
            device,
            pieces,
            pairs,
        })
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
    /// Chooses how large copies to and from plain slices go: staged through pinned chunks by
    /// several threads, or left to the vendor's runtime. It overrides `HIP_RT_STAGING`, whose
    /// default is to stage on `nvidia` only.
    ///
    /// Staging uses no more threads than the process has cores, and at most 48 MiB of pinned
    /// memory for a device.
    pub fn set_staging(&self, enabled: bool) {
        self.0.staging.enabled.store(enabled, Ordering::Relaxed);
    }

    /// Whether large copies are staged. See [`set_staging`](Self::set_staging).
    pub fn staging(&self) -> bool {
        self.0.staging.enabled.load(Ordering::Relaxed)
    }
}

/// A span cut into pieces that fit a chunk: runs of whole rows, or parts of long rows.
#[derive(Clone, Copy)]
pub(crate) struct Pieces {
    span: Span,
    rows: usize,
    width: usize,
}

impl Pieces {
    /// Gives `None` if an element exceeds a chunk.
    fn new(span: Span, element: usize) -> Option<Self> {
        (element <= CHUNK).then(|| Self::of(span, element))
    }

    pub fn of(span: Span, element: usize) -> Self {
        let span = span.as_line().unwrap_or(span);
        let width = span.width.min(CHUNK / element * element).max(element);
        let rows = if width < span.width {
            1
        } else {
            (CHUNK / width).max(1)
        };
        Self { span, rows, width }
    }

    fn across(self) -> usize {
        self.span.width.div_ceil(self.width)
    }

    pub fn count(self) -> usize {
        self.span.rows.div_ceil(self.rows) * self.across()
    }

    /// A piece, and its offset among the span's bytes with the gaps left out.
    pub fn get(self, index: usize) -> (usize, Span) {
        let Span { rows, width, .. } = self.span;
        let (row, byte) = (
            index / self.across() * self.rows,
            index % self.across() * self.width,
        );
        let piece = self.span.block(
            row..rows.min(row + self.rows),
            byte..width.min(byte + self.width),
        );
        (row * width + byte, piece)
    }
}

/// The threads and chunks of one transfer. It waits for the lane on every way out.
pub(crate) struct Crew<'a> {
    lane: Handle,
    device: End,
    pieces: Pieces,
    pairs: Vec<MutexGuard<'a, Pair>>,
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
            for ((offset, piece), chunk) in share.zip(chunks.iter().cycle()) {
                chunk.wait()?;
                // SAFETY: the chunk is this thread's, holds a piece, and is off the bus.
                fill(offset, unsafe { chunk.elements(piece.bytes()).as_mut() })?;
                let from = End::host(piece.packed_at(chunk.address()));
                // SAFETY: the caller's promise, and the fence guards the chunk.
                unsafe { copy::copy(lane, device.with(piece), from) }?;
                chunk.guard(lane)?;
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
        let deliver = |(offset, bytes, chunk): (usize, usize, &HostMemory)| {
            // SAFETY: the chunk is this thread's, and the piece has arrived in it.
            chunk
                .wait()
                .map(|()| drain(offset, unsafe { chunk.elements(bytes).as_ref() }))
        };
        self.run(|chunks, share| {
            let mut on_the_bus = None;
            for ((offset, piece), chunk) in share.zip(chunks.iter().cycle()) {
                let to = End::host(piece.packed_at(chunk.address()));
                // SAFETY: the caller's promise, and the chunk's last piece was delivered.
                unsafe { copy::copy(lane, to, device.with(piece)) }?;
                chunk.guard(lane)?;
                on_the_bus
                    .replace((offset, piece.bytes(), chunk))
                    .map_or(Ok(()), deliver)?;
            }
            on_the_bus.map_or(Ok(()), deliver)
        })
    }

    fn run(mut self, work: impl Fn(&[HostMemory; 2], Share<'_>) -> Step + Sync) -> Step {
        let (device, pieces, next) = (self.lane.device, self.pieces, AtomicUsize::new(0));
        let count = pieces.count();
        let worker = |pair: &mut Pair| {
            let take = || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&index| index < count);
            let chunk = || HostMemory::new(device, HostKind::Pinned, CHUNK);
            let done = device.run(|| {
                let chunks = match pair {
                    Some(chunks) => chunks,
                    None => pair.insert([chunk()?, chunk()?]),
                };
                work(
                    chunks,
                    &mut std::iter::from_fn(take).map(|index| pieces.get(index)),
                )
            });
            // After a failure, the other threads find nothing left.
            done.inspect_err(|_| next.store(count, Ordering::Relaxed))
        };
        let worked = thread::scope(|scope| {
            let mut pairs = self.pairs.iter_mut().map(|pair| &mut **pair);
            let mine = pairs.next();
            // A thread that cannot start leaves its share to the others.
            let helpers: Vec<_> = pairs
                .filter_map(|pair| {
                    thread::Builder::new()
                        .spawn_scoped(scope, || worker(pair))
                        .ok()
                })
                .collect();
            let worked = mine.map_or(Ok(()), worker);
            let joined = helpers.into_iter().map(|helper| helper.join());
            joined.fold(worked, |all, one| {
                all.and(one.unwrap_or_else(|p| panic::resume_unwind(p)))
            })
        });
        let finished = self.lane.finish();
        drop(mem::take(&mut self.pairs));
        worked.and(finished)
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
