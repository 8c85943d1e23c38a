//! A capture in progress, and all that its graph must keep alive.

use std::any::Any;
use std::collections::{BTreeMap, HashMap};
use std::ptr;
use std::sync::Arc;

use super::allocation::{Allocation, Storage};
use super::cache::Size;
use super::capture_gate::Pass;
use super::host_memory::HostMemory;
use super::raw_stream::{Pattern, RawStream};
use super::region::{Access, Region, Use};
use crate::raw::graph::Graph;
use crate::raw::thread::ThreadId;

pub struct Capture {
    pub thread: ThreadId,
    /// A capture has a raw stream to itself, so the others can always be waited for.
    pub raw: Arc<RawStream>,
    /// Whether the raw stream is out of capture, so that work queued on it would run.
    pub paused: bool,
    pub recording: Recording,
    /// The device buffers that were made in the capture and dropped again.
    dropped: BTreeMap<Size, Vec<Arc<Allocation>>>,
    _pass: Pass,
}

#[derive(Default)]
pub struct Recording {
    /// One graph for each stretch between pauses. They come first, to be dropped before what
    /// they refer to.
    pub graphs: Vec<Graph>,
    /// By the allocation's address in the host's memory.
    memory: HashMap<usize, Kept>,
    /// The sources of fills.
    pub patterns: HashMap<Pattern, HostMemory>,
    /// Modules, and whatever libraries ask for, by their address.
    pub others: HashMap<usize, Arc<dyn Any + Send + Sync>>,
    /// Whether it uses a library's workspace, which other graphs of the stream may use too.
    pub uses_states: bool,
}

struct Kept {
    _allocation: Arc<Allocation>,
    whole: Region,
    access: Access,
    /// Whether the capture made the buffer. Any other holds input that each replay needs.
    made_here: bool,
}

impl Capture {
    pub fn new(raw: Arc<RawStream>, pass: Pass) -> Self {
        let (recording, dropped) = Default::default();
        Self { thread: ThreadId::current(), raw, paused: false, recording, dropped, _pass: pass }
    }

    pub fn keep(&mut self, Use { region, access }: Use<'_>, made_here: bool) {
        let new = || Kept { _allocation: region.share(), whole: region.whole(), access, made_here };
        let kept = self.recording.memory.entry(key(region.allocation())).or_insert_with(new);
        kept.access = kept.access.max(access);
    }

    pub fn buffer_dropped(&mut self, allocation: &Arc<Allocation>) {
        let Storage::Device { block, counters } = &allocation.storage else { return };
        if self.recording.memory.get(&key(allocation)).is_some_and(|kept| kept.made_here) {
            let size = Size { counters: *counters, bytes: block.bytes };
            self.dropped.entry(size).or_default().push(Arc::clone(allocation));
        }
    }

    /// A dropped buffer's memory for a new one. A graph is one sequence, so this is as safe as
    /// the cache's reuse on a stream.
    pub fn reuse(&mut self, size: Size) -> Option<Arc<Allocation>> {
        let (&size, allocations) = self.dropped.range_mut(size.fitting()).next()?;
        let allocation = allocations.pop();
        if allocations.is_empty() {
            self.dropped.remove(&size);
        }
        allocation
    }
}

impl Recording {
    pub fn uses(&self) -> impl Iterator<Item = Use<'_>> + Clone {
        self.memory.values().map(|kept| kept.whole.used(kept.access))
    }
}

fn key(allocation: &Allocation) -> usize {
    ptr::from_ref(allocation).addr()
}
