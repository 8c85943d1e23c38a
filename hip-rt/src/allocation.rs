//! Who owns a piece of memory, and how it is given back.

use std::ffi::c_void;
use std::sync::Arc;

use crate::Stream;
use crate::cache::Block;
use crate::fence::HostMemory;
use crate::span::Span;
use crate::symbol::Claim;

/// Memory and the stream that it belongs to. A buffer shares it only with graphs.
pub(crate) struct Allocation {
    pub stream: Stream,
    /// All of it, which for a reused block can be more than the buffer.
    pub span: Span,
    pub storage: Storage,
}

pub(crate) enum Storage {
    /// A device block, which goes to the cache; none for an empty buffer.
    Device(Option<Block>),
    /// Pinned or managed memory.
    Host(HostMemory),
    /// A `__device__` or `__constant__` variable.
    Global { _claim: Claim },
    /// Another library's memory.
    Borrowed,
}

impl Allocation {
    pub fn new(stream: &Stream, address: *mut c_void, bytes: usize, storage: Storage) -> Arc<Self> {
        Arc::new(Self { stream: stream.clone(), span: Span::line(address, bytes), storage })
    }

    #[inline]
    pub fn host(&self) -> Option<&HostMemory> {
        match &self.storage {
            Storage::Host(memory) => Some(memory),
            _ => None,
        }
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        match &mut self.storage {
            Storage::Device(block) => {
                if let Some(block) = block.take() {
                    self.stream.device().0.cache.put(block, self.stream.place());
                }
            }
            // Its owner may free or reuse it as soon as this returns.
            Storage::Borrowed => drop(self.stream.drain()),
            Storage::Host(_) | Storage::Global { .. } => {}
        }
    }
}
