use super::device::ordinal;
use crate::call::call;
use crate::handles::Handle;
use crate::memory::Kind;
use crate::settings::SETTINGS;
use crate::status::{Result, Status};
use crate::work::{Region, Source, Stream, Task, Transfer, capture, scheduler};

/// The values of `hipMemcpyKind`.
mod direction {
    pub const TO_DEVICE: u32 = 1;
    pub const TO_HOST: u32 = 2;
    pub const ON_DEVICE: u32 = 3;
    pub const DEFAULT: u32 = 4;
}

/// The stream of an asynchronous call, or `None` for a synchronous one.
type Queue = Option<Handle>;

/// An address and a pitch.
type Rows = (usize, usize);

/// A width in bytes and a height.
type Shape = (usize, usize);

pub fn copy_bytes(to: usize, from: usize, len: usize, kind: u32, queue: Queue) -> Result {
    copy((to, len), (from, len), (len, 1), kind, queue)
}

fn copy(to: Rows, from: Rows, shape: Shape, kind: u32, queue: Queue) -> Result {
    use direction::{DEFAULT, ON_DEVICE, TO_DEVICE, TO_HOST};
    Status::INVALID_DIRECTION.unless(kind <= DEFAULT)?;
    transfer(shape, queue, || {
        let to = region(to, shape, matches!(kind, TO_DEVICE | ON_DEVICE))?;
        let from = region(from, shape, matches!(kind, TO_HOST | ON_DEVICE))?;
        Ok((to, Source::Memory(from)))
    })
}

fn fill(to: Rows, value: Source, shape: Shape, queue: Queue) -> Result {
    transfer(shape, queue, || Ok((region(to, shape, true)?, value)))
}

fn region((start, pitch): Rows, shape: Shape, on_device: bool) -> Result<Region> {
    let region = Region::new(start, pitch, shape)?;
    Status::INVALID_VALUE.unless(!on_device || region.kind().is_some())?;
    Ok(region)
}

fn transfer(shape: Shape, queue: Queue, ends: impl FnOnce() -> Result<(Region, Source)>) -> Result {
    let stream = Stream::get(queue.unwrap_or(0))?;
    if queue.is_none() {
        capture::forbid_always(Status::CAPTURE_IMPLICIT)?;
    }
    if shape.0 == 0 || shape.1 == 0 {
        return Ok(());
    }
    let (to, from) = ends()?;
    // SAFETY: the regions have this shape. HIP's caller keeps pageable memory valid until the copy
    // is done.
    let transfer = unsafe { Transfer::new(to, from, shape) }?;
    let kinds = transfer.kinds();
    let host_waits = match queue {
        // As from ROCm 5.6, work within device memory is queued even by the synchronous calls.
        None => !kinds.iter().all(|it| matches!(it, Some(Kind::Device | Kind::Variable { .. }))),
        Some(_) => kinds.contains(&None) && SETTINGS.seed.is_none(),
    };
    match stream.submit(Task::Transfer(Box::new(transfer)))? {
        Some(marker) if host_waits => scheduler::wait(vec![marker]),
        _ => Ok(()),
    }
}

#[unsafe(no_mangle)]
extern "C" fn hipMemcpy(to: usize, from: usize, len: usize, kind: u32) -> Status {
    call("hipMemcpy", || copy_bytes(to, from, len, kind, None))
}

#[unsafe(no_mangle)]
extern "C" fn hipMemcpyAsync(
    to: usize,
    from: usize,
    len: usize,
    kind: u32,
    stream: Handle,
) -> Status {
    call("hipMemcpyAsync", || copy_bytes(to, from, len, kind, Some(stream)))
}

#[unsafe(no_mangle)]
extern "C" fn hipMemcpy2D(
    to: usize,
    to_pitch: usize,
    from: usize,
    from_pitch: usize,
    width: usize,
    height: usize,
    kind: u32,
) -> Status {
    call("hipMemcpy2D", || copy((to, to_pitch), (from, from_pitch), (width, height), kind, None))
}

#[unsafe(no_mangle)]
extern "C" fn hipMemcpy2DAsync(
    to: usize,
    to_pitch: usize,
    from: usize,
    from_pitch: usize,
    width: usize,
    height: usize,
    kind: u32,
    stream: Handle,
) -> Status {
    call("hipMemcpy2DAsync", || {
        copy((to, to_pitch), (from, from_pitch), (width, height), kind, Some(stream))
    })
}

#[unsafe(no_mangle)]
extern "C" fn hipMemcpyPeerAsync(
    to: usize,
    to_device: i32,
    from: usize,
    from_device: i32,
    len: usize,
    stream: Handle,
) -> Status {
    call("hipMemcpyPeerAsync", || {
        ordinal(to_device).and(ordinal(from_device))?;
        copy_bytes(to, from, len, direction::ON_DEVICE, Some(stream))
    })
}

#[unsafe(no_mangle)]
extern "C" fn hipMemset(to: usize, byte: i32, len: usize) -> Status {
    call("hipMemset", || fill((to, len), Source::Byte(byte as u8), (len, 1), None))
}

#[unsafe(no_mangle)]
extern "C" fn hipMemsetAsync(to: usize, byte: i32, len: usize, stream: Handle) -> Status {
    call("hipMemsetAsync", || fill((to, len), Source::Byte(byte as u8), (len, 1), Some(stream)))
}

#[unsafe(no_mangle)]
extern "C" fn hipMemsetD32Async(to: usize, word: u32, count: usize, stream: Handle) -> Status {
    call("hipMemsetD32Async", || {
        let len = count.checked_mul(4).filter(|_| to % 4 == 0).ok_or(Status::INVALID_VALUE)?;
        fill((to, len), Source::Word(word), (len, 1), Some(stream))
    })
}

#[unsafe(no_mangle)]
extern "C" fn hipMemset2DAsync(
    to: usize,
    pitch: usize,
    byte: i32,
    width: usize,
    height: usize,
    stream: Handle,
) -> Status {
    call("hipMemset2DAsync", || {
        fill((to, pitch), Source::Byte(byte as u8), (width, height), Some(stream))
    })
}
