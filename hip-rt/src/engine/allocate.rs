//! New buffers, and buffers that change hands.

use std::{mem, ptr};

use super::allocation::Storage;
use super::cache::Size;
use super::fill::fill;
use super::host_memory::{Borrow, HostMemory};
use super::region::{Access, Owned, Region};
use super::stream::Stream;
use super::submit::{Mode, submit, submit_all};
use crate::raw::memory::Kind;
use crate::raw::span::Span;
use crate::raw::thread::ThreadId;
use crate::raw::{Cause, Result};

/// Device memory. Its contents are zeros if it is for counters, and otherwise unspecified.
pub fn on_device(stream: &Stream, size: Size) -> Result<Owned> {
    if size.bytes == 0 {
        return Ok(Owned::new(stream, Span::line(ptr::null_mut(), 0), Storage::Empty));
    }
    let mut state = stream.lock()?;
    let place = stream.place(&state);
    let capture = state.capture.as_mut().filter(|capture| capture.thread == ThreadId::current());
    let capturing = capture.is_some();
    let reused = capture.and_then(|capture| capture.reuse(size));
    drop(state);

    let mut owned = match reused {
        Some(allocation) => Owned::of(allocation),
        None => {
            let cached = stream.device.cache.take(size, place);
            // A captured fill runs only on replay, and the buffer can be read before that.
            let needs_zeros = capturing || (size.counters && cached.is_none());
            let block =
                cached.map_or_else(|| stream.device.allocate(Kind::Device, size.bytes), Ok)?;
            let span = Span::line(block.address, block.bytes);
            // It is not a block of counters until its zeros are queued.
            let mut owned = Owned::new(stream, span, Storage::Device { block, counters: false });
            if needs_zeros {
                fill(&owned.region, &[0], Mode::Immediate)?;
            }
            if let Storage::Device { counters, .. } = &mut owned.exclusive()?.storage {
                *counters = size.counters;
            }
            if capturing {
                let used = owned.region.used(Access::Write);
                stream.lock()?.capture.iter_mut().for_each(|capture| capture.keep(used, true));
            }
            owned
        }
    };
    owned.region.span = Span::line(owned.region.span.address, size.bytes);
    Ok(owned)
}

/// Pinned or managed memory, all zeros.
pub fn on_host(stream: &Stream, kind: Kind, bytes: usize) -> Result<Owned> {
    let memory = HostMemory::uninit(stream.device, kind, bytes)?;
    let span = Span::line(memory.address(), bytes);
    // SAFETY: the host reaches these bytes, and nothing else uses them.
    unsafe { span.address.write_bytes(0, bytes) };
    Ok(Owned::new(stream, span, Storage::Host(memory)))
}

/// Waits for the work on a host buffer, and keeps conflicting work from being queued.
pub fn lend(region: &Region, writes: bool) -> Result<Borrow<'_>> {
    let memory = region.allocation().host().expect("a host buffer has host memory");
    let state = region.stream().lock_between_replays()?;
    state.check_capture(false)?;
    let borrow = memory.borrow(writes);
    drop(state);
    memory.wait().map(|()| borrow)
}

/// Hands memory to another stream of its device, whose later work then waits for the old one's.
pub fn move_to(owned: &mut Owned, stream: &Stream) -> Result {
    // The whole allocation moves, with the gaps of a matrix and the spare end of a block.
    let (old, whole) = (owned.region.stream().clone(), owned.region.whole());
    if old == *stream {
        return Ok(());
    }
    old.device.must_be(stream.device)?;
    old.lock()?.check_capture(false)?;
    owned.exclusive()?;
    let parts = [&old, stream].map(|stream| (stream, [whole.used(Access::Move)]));
    submit_all(Mode::Live, parts, |targets| targets[1].raw().follow(targets[0].raw()))??;
    owned.exclusive()?.stream = stream.clone();
    Ok(())
}

/// Waits for the work on device memory, and then lets every stream read it.
pub fn share(owned: &mut Owned) -> Result {
    if !matches!(owned.exclusive()?.storage, Storage::Empty | Storage::Device { .. }) {
        let problem = "a variable or another library's memory cannot be shared; share a copy";
        return Err(Cause::Invalid(problem.into()));
    }
    let whole = owned.region.whole();
    let uses = [whole.used(Access::Write)];
    submit(whole.stream(), Mode::Live, uses, |target| target.raw().hip.finish())??;
    let storage = &mut owned.exclusive()?.storage;
    *storage = match mem::replace(storage, Storage::Empty) {
        Storage::Device { block, .. } => Storage::Shared(Some(block)),
        _ => Storage::Shared(None),
    };
    Ok(())
}
