//! Who owns a piece of memory, and how it is given back.

use super::cache::LastUse;
use super::host_memory::HostMemory;
use super::module::Claim;
use super::stream::Stream;
use crate::raw::in_drop;
use crate::raw::memory::{Block, Kind};
use crate::raw::span::Span;

/// Memory and the stream that it belongs to. A buffer shares it only with graphs, and with its
/// clones if it is a shared one.
pub struct Allocation {
    pub storage: Storage,
    /// All of it, which for a reused block can be more than the buffer.
    pub span: Span,
    pub stream: Stream,
}

pub enum Storage {
    Empty,
    /// A device block, which goes to the cache.
    Device {
        block: Block,
        /// Whether its users promise to leave it all zeros.
        counters: bool,
    },
    /// A device block that nothing writes any more, so any stream may read it.
    Shared(Option<Block>),
    Host(HostMemory),
    /// A `__device__` or `__constant__` variable.
    Variable {
        _claim: Claim,
    },
    /// Another library's memory.
    Borrowed,
}

impl Allocation {
    #[inline]
    pub fn host(&self) -> Option<&HostMemory> {
        match &self.storage {
            Storage::Host(memory) => Some(memory),
            _ => None,
        }
    }

    #[inline]
    pub fn is_shared(&self) -> bool {
        matches!(self.storage, Storage::Shared(_))
    }

    pub fn kind(&self) -> Kind {
        self.host().map_or(Kind::Device, |memory| memory.kind)
    }
}

impl Drop for Allocation {
    fn drop(&mut self) {
        let (stream, device) = (&self.stream, self.stream.device);
        match std::mem::replace(&mut self.storage, Storage::Empty) {
            Storage::Device { block, counters } => {
                if let Ok(place) = stream.lock().map(|state| stream.place(&state)) {
                    device.cache.put(block, counters, LastUse::At(place));
                }
            }
            Storage::Shared(Some(block)) => device.freeing.push(block),
            // Its owner may free or reuse it as soon as this returns.
            Storage::Borrowed => {
                in_drop(stream.drain());
            }
            _ => {}
        }
    }
}
