use super::device::wait_for_device;
use super::{Out, give, give_if_wanted};
use crate::call::call;
use crate::handles::Handle;
use crate::memory::{self, Allocation, Kind, registered};
use crate::settings::SETTINGS;
use crate::status::{Result, Status};
use crate::thread::DEVICE;
use crate::work::{Stream, Task, capture};
use std::sync::Arc;

const PITCH_ALIGNMENT: usize = 256;

const HOST_COHERENCE_FLAGS: u32 = 0xc000_0000;
const HOST_FLAGS: u32 = HOST_COHERENCE_FLAGS | 0x2000_0007;
/// Portable and mapped.
const REGISTER_FLAGS: u32 = 0x3;

/// A `hipPointerAttribute_t`.
#[derive(Default)]
#[repr(C)]
struct PointerAttributes {
    memory_type: u32,
    device: i32,
    device_pointer: usize,
    host_pointer: usize,
    is_managed: i32,
}

fn allocate(kind: Kind, len: usize) -> Result<usize> {
    capture::forbid_unless_relaxed()?;
    memory::allocate(kind, DEVICE.get(), len)
}

fn allocated_at(address: usize, kinds: &[Kind]) -> Result<Arc<Allocation>> {
    let allocation = memory::find(address).filter(|it| it.data.start == address);
    let is_ours = |it: &Arc<Allocation>| kinds.contains(&it.kind) && !registered::contains(address);
    allocation.filter(is_ours).ok_or(Status::INVALID_VALUE)
}

/// The stream of an allocation or a free in stream order, which a graph cannot hold here.
fn uncaptured(stream: Handle) -> Result<Stream> {
    let stream = Stream::get(stream)?;
    capture::forbid(stream, Status::CAPTURE_UNSUPPORTED).map(|()| stream)
}

fn free(address: usize, kinds: &[Kind]) -> Result {
    if address == 0 {
        return Ok(());
    }
    capture::forbid_unless_relaxed()?;
    let allocation = allocated_at(address, kinds)?;
    wait_for_device(allocation.device)?;
    memory::free(&allocation)
}

#[unsafe(no_mangle)]
extern "C" fn hipMemGetInfo(free: Out<usize>, total: Out<usize>) -> Status {
    call("hipMemGetInfo", || {
        give_if_wanted(free, SETTINGS.memory - memory::used(DEVICE.get()));
        give_if_wanted(total, SETTINGS.memory);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn hipMalloc(pointer: Out<usize>, len: usize) -> Status {
    call("hipMalloc", || give(pointer, || allocate(Kind::Device, len)))
}

#[unsafe(no_mangle)]
extern "C" fn hipMallocPitch(
    pointer: Out<usize>,
    pitch: Out<usize>,
    width: usize,
    height: usize,
) -> Status {
    call("hipMallocPitch", || {
        let padded =
            width.checked_next_multiple_of(PITCH_ALIGNMENT).ok_or(Status::OUT_OF_MEMORY)?;
        give(pitch, || Ok(padded))?;
        give(pointer, || allocate(Kind::Device, padded.saturating_mul(height)))
    })
}

#[unsafe(no_mangle)]
extern "C" fn hipMallocManaged(pointer: Out<usize>, len: usize, flags: u32) -> Status {
    call("hipMallocManaged", || {
        Status::INVALID_VALUE.unless(matches!(flags, 1 | 2))?;
        give(pointer, || allocate(Kind::Managed, len))
    })
}

#[unsafe(no_mangle)]
extern "C" fn hipHostMalloc(pointer: Out<usize>, len: usize, flags: u32) -> Status {
    call("hipHostMalloc", || {
        let contradicts = flags & HOST_COHERENCE_FLAGS == HOST_COHERENCE_FLAGS;
        Status::INVALID_VALUE.unless(flags & !HOST_FLAGS == 0 && !contradicts)?;
        give(pointer, || allocate(Kind::Pinned, len))
    })
}

#[unsafe(no_mangle)]
extern "C" fn hipFree(address: usize) -> Status {
    call("hipFree", || free(address, &[Kind::Device, Kind::Managed]))
}

#[unsafe(no_mangle)]
extern "C" fn hipHostFree(address: usize) -> Status {
    call("hipHostFree", || free(address, &[Kind::Pinned]))
}

#[unsafe(no_mangle)]
extern "C" fn hipMallocAsync(pointer: Out<usize>, len: usize, stream: Handle) -> Status {
    call("hipMallocAsync", || {
        give(pointer, || memory::allocate(Kind::Device, uncaptured(stream)?.device, len))
    })
}

#[unsafe(no_mangle)]
extern "C" fn hipFreeAsync(address: usize, stream: Handle) -> Status {
    call("hipFreeAsync", || {
        let free = Task::Free(allocated_at(address, &[Kind::Device])?);
        uncaptured(stream)?.submit(free).map(drop)
    })
}

#[unsafe(no_mangle)]
extern "C" fn hipHostRegister(address: usize, len: usize, flags: u32) -> Status {
    call("hipHostRegister", || {
        Status::INVALID_VALUE.unless(address != 0 && len != 0 && flags & !REGISTER_FLAGS == 0)?;
        let end = address.checked_add(len).ok_or(Status::INVALID_VALUE)?;
        registered::add(DEVICE.get(), address..end)
    })
}

#[unsafe(no_mangle)]
extern "C" fn hipHostUnregister(address: usize) -> Status {
    call("hipHostUnregister", || {
        wait_for_device(memory::find(address).ok_or(Status::NOT_REGISTERED)?.device)?;
        registered::remove(address)
    })
}

#[unsafe(no_mangle)]
extern "C" fn hipPointerGetAttributes(out: Out<PointerAttributes>, address: usize) -> Status {
    let describe = || {
        let owner = memory::find(address).filter(|it| it.data.contains(&address) && !it.is_freed());
        let Some(owner) = owner else {
            return Ok(PointerAttributes { device: -2, ..Default::default() });
        };
        let (memory_type, host_pointer) = match owner.kind {
            Kind::Pinned => (1, address),
            Kind::Device | Kind::Variable { .. } => (2, 0),
            Kind::Managed => (3, address),
        };
        Ok(PointerAttributes {
            memory_type,
            device: owner.device as i32,
            device_pointer: address,
            host_pointer,
            is_managed: (owner.kind == Kind::Managed).into(),
        })
    };
    call("hipPointerGetAttributes", || give(out, describe))
}
