//! Shares a launch's blocks among the workers.

use super::Launch;
use super::block::Worker;
use super::check::Record;
use super::failure::Failure;
use crate::fault;
use crate::settings::{SETTINGS, STACK_SIZE};
use parking_lot::RwLock;
use rayon_core::{ThreadPool, ThreadPoolBuilder};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};
use std::thread;

/// A launch with fewer threads is likely to be over before a helper wakes.
const SMALL_LAUNCH: u64 = 1024;

/// The most threads that a worker claims at once.
const BATCH: u64 = 4096;

/// Blocks that poll get more workers, until this many threads are under way. Each may have a stack
/// of two mappings, of which Linux allows a process about 65,000.
const MAX_RESIDENT: u64 = 16384;

/// The address of the one grid that may have those workers, or 0.
static GROWING: AtomicUsize = AtomicUsize::new(0);

/// Without helpers, the launching thread runs every block.
static HELPERS: LazyLock<Option<ThreadPool>> = LazyLock::new(|| {
    let pool = ThreadPoolBuilder::new().num_threads(SETTINGS.workers - 1);
    let pool = pool.thread_name(|_| "hip-cpu blocks".into()).stack_size(STACK_SIZE);
    pool.build().ok()
});

/// Blocks start in order, so one may always wait for a block with a lower index.
struct Grid {
    launch: Arc<Launch>,
    /// `None` unless the kernel is checked.
    record: Option<Record>,
    batch: u64,
    next: AtomicU64,
    /// How many more workers may be added.
    reserve: AtomicU64,
    /// Read-locked by each worker while it takes part.
    working: RwLock<()>,
}

pub fn run(launch: &Arc<Launch>) {
    let (blocks, threads) = (launch.shape.grid.count(), launch.shape.block.count());
    let is_small = blocks.saturating_mul(threads) < SMALL_LAUNCH;
    let workers = if is_small { 1 } else { blocks.min(SETTINGS.workers as u64) };
    let resident = (MAX_RESIDENT / threads.max(64)).min(blocks);
    // The helpers do not count, since they may be polling in another launch.
    let reserve = resident - 1;
    let record =
        launch.kernel.record().checked.then(|| Record::new(blocks, (workers + reserve) as usize));
    if let Some(None) = record {
        return Failure::no_room_for_checks().raise(launch, launch.shape.grid.point(0));
    }
    let grid = Arc::new(Grid {
        launch: launch.clone(),
        record: record.flatten(),
        batch: if blocks == resident {
            1
        } else {
            (blocks / (8 * workers)).clamp(1, BATCH / threads)
        },
        reserve: AtomicU64::new(reserve),
        next: AtomicU64::new(0),
        working: RwLock::new(()),
    });
    for pool in (1..workers).filter_map(|_| HELPERS.as_ref()) {
        let grid = grid.clone();
        pool.spawn(move || grid.work());
    }
    grid.work();
    // A helper that is still busy with another launch will find nothing left, so is not awaited.
    drop(grid.working.write());
    if GROWING.load(Ordering::Relaxed) == Arc::as_ptr(&grid) as usize {
        GROWING.store(0, Ordering::Relaxed);
    }
    grid.record.iter().for_each(Record::finish);
}

impl Grid {
    fn work(self: &Arc<Self>) {
        let _working = self.working.read();
        let blocks = self.launch.shape.grid.count();
        let claim = || {
            let first = self.next.fetch_add(self.batch, Ordering::Relaxed);
            (first < blocks && fault::check().is_ok())
                .then(|| first..blocks.min(first + self.batch))
        };
        if let Some(first) = claim() {
            let blocks = first.chain(std::iter::from_fn(claim).flatten());
            Worker::run(&self.launch, self.record.as_ref(), blocks, &|| self.add_worker());
        }
    }

    fn add_worker(self: &Arc<Self>) {
        if self.next.load(Ordering::Relaxed) >= self.launch.shape.grid.count() {
            return;
        }
        let own = Arc::as_ptr(self) as usize;
        let before = GROWING.compare_exchange(0, own, Ordering::Relaxed, Ordering::Relaxed);
        if before.is_err_and(|other| other != own) {
            return;
        }
        let take = |left: u64| left.checked_sub(1);
        if self.reserve.fetch_update(Ordering::Relaxed, Ordering::Relaxed, take).is_ok() {
            let grid = self.clone();
            // If the system refuses, the blocks go on with the workers that they have.
            _ = thread::Builder::new().stack_size(STACK_SIZE).spawn(move || {
                grid.work();
                Worker::drop_spare();
            });
        }
    }
}
