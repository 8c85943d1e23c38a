use super::device::ordinal;
use crate::call::call;
use crate::handles::Handle;
use crate::hazard::Hazard;
use crate::memory::{self, Kind};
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

fn copy_2d(to: Rows, from: Rows, shape: Shape, kind: u32, queue: Queue) -> Result {
    let starts = [to.0, from.0];
    let is_inside = |start| memory::find(start).is_some_and(|owner| owner.data.start != start);
    Hazard::DefaultKind2D
        .stop_if(|| kind == direction::DEFAULT && starts.into_iter().any(is_inside));
    let is_managed = |start| memory::find(start).is_some_and(|owner| owner.kind == Kind::Managed);
    Hazard::CapturedManagedCopy2D.stop_if(|| {
        kind == direction::ON_DEVICE && is_captured(queue) && starts.into_iter().any(is_managed)
    });
    copy(to, from, shape, kind, queue)
}

fn fill(to: Rows, value: Source, shape: Shape, queue: Queue) -> Result {
    transfer(shape, queue, || {
        let target = region(to, shape, true)?;
        let ((start, pitch), (width, height)) = (to, shape);
        let is_pinned = target.kind() == Some(Kind::Pinned);
        Hazard::CapturedMemset.stop_if(|| is_captured(queue));
        Hazard::PinnedMemset2D.stop_if(|| is_pinned && height > 1);
        // Rows without gaps are set as one, and pinned memory by the host.
        let (width, height) = if pitch == width { (width * height, 1) } else { shape };
        let mut offsets = (0..height.min(8)).map(|row| (start + row * pitch) % 8);
        Hazard::ShortMemset.stop_if(|| !is_pinned && offsets.any(|at| at > 0 && at + width < 8));
        Ok((target, value))
    })
}

fn is_captured(queue: Queue) -> bool {
    queue.and_then(|handle| Stream::get(handle).ok()).is_some_and(capture::includes)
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
    call("hipMemcpy2D", || copy_2d((to, to_pitch), (from, from_pitch), (width, height), kind, None))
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
        copy_2d((to, to_pitch), (from, from_pitch), (width, height), kind, Some(stream))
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
