use super::{Out, give};
use crate::call::call;
use crate::handles::Handle;
use crate::hazard::Hazard;
use crate::status::{Result, Status};
use crate::work::{EVENTS, Event, Stream, scheduler};

const BLOCKING_SYNC: u32 = 1;
const DISABLE_TIMING: u32 = 2;

fn create(event: Out<Handle>, flags: u32) -> Result {
    Status::INVALID_VALUE.unless(flags & !(BLOCKING_SYNC | DISABLE_TIMING) == 0)?;
    let (timed, blocking) = (flags & DISABLE_TIMING == 0, flags & BLOCKING_SYNC != 0);
    give(event, || Ok(EVENTS.insert(Event::new(timed, blocking))))
}

#[unsafe(no_mangle)]
extern "C" fn hipEventCreate(event: Out<Handle>) -> Status {
    call("hipEventCreate", || create(event, 0))
}

#[unsafe(no_mangle)]
extern "C" fn hipEventCreateWithFlags(event: Out<Handle>, flags: u32) -> Status {
    call("hipEventCreateWithFlags", || create(event, flags))
}

#[unsafe(no_mangle)]
extern "C" fn hipEventDestroy(event: Handle) -> Status {
    call("hipEventDestroy", || EVENTS.remove(event).map(drop))
}

#[unsafe(no_mangle)]
extern "C" fn hipEventRecord(event: Handle, stream: Handle) -> Status {
    call("hipEventRecord", || EVENTS.get(event)?.record(Stream::get(stream)?))
}

#[unsafe(no_mangle)]
extern "C" fn hipEventQuery(event: Handle) -> Status {
    call("hipEventQuery", || scheduler::query(EVENTS.get(event)?.pending()?))
}

#[unsafe(no_mangle)]
extern "C" fn hipEventSynchronize(event: Handle) -> Status {
    call("hipEventSynchronize", || {
        let event = EVENTS.get(event)?;
        Hazard::BlockingSync.stop_if(|| event.blocking);
        scheduler::wait(event.pending()?)
    })
}

#[unsafe(no_mangle)]
extern "C" fn hipEventElapsedTime(time: Out<f32>, start: Handle, stop: Handle) -> Status {
    call("hipEventElapsedTime", || {
        give(time, || EVENTS.get(start)?.milliseconds_until(&*EVENTS.get(stop)?))
    })
}
