use super::{Out, give, give_if_wanted};
use crate::call::call;
use crate::handles::Handle;
use crate::status::{Result, Status};
use crate::work::{EVENTS, STREAMS, Stream, Task, capture, scheduler};

const NON_BLOCKING: u32 = 1;

/// AMD's range. Priorities change nothing here.
const LEAST_PRIORITY: i32 = 1;
const GREATEST_PRIORITY: i32 = -1;

fn create(stream: Out<Handle>, flags: u32, priority: i32) -> Result {
    Status::INVALID_VALUE.unless(flags & !NON_BLOCKING == 0)?;
    let priority = priority.clamp(GREATEST_PRIORITY, LEAST_PRIORITY);
    give(stream, || Ok(Stream::create(flags != NON_BLOCKING, priority)))
}

#[unsafe(no_mangle)]
extern "C" fn hipDeviceGetStreamPriorityRange(least: Out<i32>, greatest: Out<i32>) -> Status {
    call("hipDeviceGetStreamPriorityRange", || {
        give_if_wanted(least, LEAST_PRIORITY);
        give_if_wanted(greatest, GREATEST_PRIORITY);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn hipStreamCreate(stream: Out<Handle>) -> Status {
    call("hipStreamCreate", || create(stream, 0, 0))
}

#[unsafe(no_mangle)]
extern "C" fn hipStreamCreateWithFlags(stream: Out<Handle>, flags: u32) -> Status {
    call("hipStreamCreateWithFlags", || create(stream, flags, 0))
}

#[unsafe(no_mangle)]
extern "C" fn hipStreamCreateWithPriority(
    stream: Out<Handle>,
    flags: u32,
    priority: i32,
) -> Status {
    call("hipStreamCreateWithPriority", || create(stream, flags, priority))
}

#[unsafe(no_mangle)]
extern "C" fn hipStreamGetPriority(stream: Handle, priority: Out<i32>) -> Status {
    call("hipStreamGetPriority", || give(priority, || Ok(Stream::get(stream)?.priority)))
}

/// The stream's work goes on, as on CUDA.
#[unsafe(no_mangle)]
extern "C" fn hipStreamDestroy(stream: Handle) -> Status {
    call("hipStreamDestroy", || {
        Status::INVALID_HANDLE.unless(stream != 0)?;
        capture::abandon(*STREAMS.remove(stream)?);
        Ok(())
    })
}

#[unsafe(no_mangle)]
extern "C" fn hipStreamSynchronize(stream: Handle) -> Status {
    call("hipStreamSynchronize", || {
        let pending = Stream::get(stream)?.pending()?;
        capture::forbid_unless_relaxed()?;
        scheduler::wait(pending)
    })
}

#[unsafe(no_mangle)]
extern "C" fn hipStreamQuery(stream: Handle) -> Status {
    call("hipStreamQuery", || scheduler::query(Stream::get(stream)?.pending()?))
}

#[unsafe(no_mangle)]
extern "C" fn hipStreamWaitEvent(stream: Handle, event: Handle, flags: u32) -> Status {
    call("hipStreamWaitEvent", || {
        Status::INVALID_VALUE.unless(flags == 0)?;
        EVENTS.get(event)?.hold_up(Stream::get(stream)?)
    })
}

/// The function runs on a stream's thread, or on one that waits for it. After a fault it never runs.
#[unsafe(no_mangle)]
extern "C" fn hipLaunchHostFunc(
    stream: Handle,
    function: Option<extern "C" fn(usize)>,
    data: usize,
) -> Status {
    call("hipLaunchHostFunc", || {
        let task = Task::Host(function.ok_or(Status::INVALID_VALUE)?, data);
        Stream::get(stream)?.submit(task).map(drop)
    })
}
