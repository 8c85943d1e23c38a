//! Frees blocks on a thread of its own, because `hipFree` waits for every stream of the device.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Condvar, Mutex, PoisonError};
use std::{mem, ptr};

use super::lock;
use super::stream_list::StreamList;
use crate::raw::memory::{Block, Kind};
use crate::raw::process;

/// The blocks of one device that are on their way back to the driver.
#[derive(Default)]
pub struct Freeing {
    waiting: Mutex<Vec<Block>>,
    arrived: Condvar,
    /// Held while blocks are being freed.
    busy: Mutex<()>,
    progress: AtomicUsize,
    /// The bytes of host and managed memory that are not yet freed.
    host_bytes: AtomicUsize,
    /// The streams that can use the blocks: the device's, and those of peers that have access.
    users: Mutex<Vec<&'static StreamList>>,
}

impl Freeing {
    pub fn add_user(&self, streams: &'static StreamList) {
        if !self.has_user(streams) {
            lock(&self.users).push(streams);
        }
    }

    pub fn has_user(&self, streams: &StreamList) -> bool {
        lock(&self.users).iter().any(|&user| ptr::eq(user, streams))
    }

    /// Has a block freed once the work queued so far is over.
    pub fn push(&self, block: Block) {
        if process::check().is_err() {
            return;
        }
        self.host_bytes.fetch_add(host_bytes(&block), Ordering::Relaxed);
        lock(&self.waiting).push(block);
        self.arrived.notify_one();
    }

    pub fn host_bytes(&self) -> usize {
        self.host_bytes.load(Ordering::Relaxed)
    }

    /// A number that grows whenever memory has been freed.
    pub fn progress(&self) -> usize {
        self.progress.load(Ordering::Acquire)
    }

    /// Returns when every block pushed so far is freed, by this thread or by another.
    pub fn flush(&self) {
        let _only_one = lock(&self.busy);
        let blocks = mem::take(&mut *lock(&self.waiting));
        if blocks.is_empty() {
            return;
        }
        // `hipFree` does not wait for peers, and while it waits it can hold up other HIP calls.
        let users = lock(&self.users).clone();
        for streams in users {
            // A fault lasts, so the program will meet it too.
            let _ = streams.finish();
        }
        self.host_bytes.fetch_sub(blocks.iter().map(host_bytes).sum(), Ordering::Relaxed);
        drop(blocks);
        self.progress.fetch_add(1, Ordering::Release);
    }

    /// The freeing thread's whole life.
    pub fn serve(&self) {
        loop {
            let woken = self.arrived.wait_while(lock(&self.waiting), |blocks| blocks.is_empty());
            drop(woken.unwrap_or_else(PoisonError::into_inner));
            if process::in_background(|| self.flush()).is_none() {
                return;
            }
        }
    }
}

fn host_bytes(block: &Block) -> usize {
    if block.kind == Kind::Device { 0 } else { block.bytes }
}
