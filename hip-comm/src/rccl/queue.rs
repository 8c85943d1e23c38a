//! Puts plans on their streams, as one group of the library's.

use std::ffi::{c_int, c_void};
use std::ptr;
use std::sync::Arc;

use hip_rt::{Cause, Result, Stream, Submission};
use hip_vendor::{Failure, call};

use super::Handle;
use super::marks::{BEGUN, ENDED};
use crate::arrays::{Dense, Part};
use crate::plan::{Collective, Plan};
use crate::sys::ncclUint8;

/// One rank's side of a call.
pub(crate) struct Side<'a> {
    pub handle: &'a Arc<Handle>,
    pub stream: &'a Stream,
    pub plan: &'a Plan,
    pub arrays: Dense<'a>,
}

/// # Safety
///
/// There is a side, and all share a watchdog. Each plan is that of its arrays, each stream is on
/// its handle's card, and no rank runs a plan that disagrees.
#[track_caller]
pub(crate) unsafe fn queue(sides: &mut [Side<'_>]) -> Result<()> {
    let ranks: Vec<_> = sides.iter().map(|side| (side.handle, side.plan)).collect();
    let watchdog = &ranks[0].0.watchdog;
    let api = watchdog.library().api;
    // The library queues nothing before the group ends, and fences move only after this closure.
    let arrays = sides.iter_mut().map(|side| (side.stream, side.arrays.args()));
    Stream::submit_all(arrays, |sides| {
        let _selected = sides[0].0.select()?;
        let sides = || ranks.iter().zip(&sides);
        let mark = |value| {
            sides().try_for_each(|((handle, _), (submission, _))| {
                let _selected = submission.select()?;
                submission.keep_alive(Arc::clone(handle) as _);
                watchdog.card(handle.card).1.set(submission, value)
            })
        };
        let group = || {
            mark(BEGUN)?;
            // SAFETY: the group ends below on every way out, as nothing between can panic.
            unsafe { call!(api, ncclGroupStart()) }?;
            let added = sides().try_for_each(|((handle, plan), (submission, arrays))| {
                let _selected = submission.select()?;
                // SAFETY: the caller's promise, and the watchdog frees no handle during this.
                Ok::<_, Failure>(unsafe { add(handle, plan, submission, arrays) }?)
            });
            // SAFETY: it ends the group above.
            added.and(unsafe { call!(api, ncclGroupEnd()) }.map_err(Failure::from))
        };
        watchdog.call(|| group().and(mark(ENDED).map_err(Failure::from)))
    })?;
    Ok(())
}

/// # Safety
///
/// As for [`queue`], with the addresses of the plan's arrays.
unsafe fn add(
    handle: &Handle,
    plan: &Plan,
    submission: &Submission<'_>,
    arrays: &[*mut c_void],
) -> Result<(), Cause> {
    let (api, comm, stream) =
        (handle.watchdog.library().api, handle.raw.0, submission.raw().cast());
    let address = |part: &Part| arrays[part.array].wrapping_byte_add(part.bytes.start);
    let (collective, share, input, output) = match plan {
        Plan::Collective { share: 0, .. } => return Ok(()),
        Plan::Collective { collective, share, input, output } => {
            (collective, *share, input, output)
        }
        Plan::Exchange(messages) => {
            for (route, part) in messages.iter().filter(|(_, part)| !part.bytes.is_empty()) {
                let (at, len, peer) = (address(part), part.bytes.len(), route.peer as c_int);
                // SAFETY: the caller's promise.
                unsafe {
                    match route.sends {
                        true => call!(api, ncclSend(at, len, ncclUint8, peer, comm, stream)),
                        false => call!(api, ncclRecv(at, len, ncclUint8, peer, comm, stream)),
                    }
                }?;
            }
            return Ok(());
        }
    };
    let [from, to] = [input, output].map(|part| part.as_ref().map_or(ptr::null_mut(), address));
    let count = share / collective.width();
    // SAFETY: the caller's promise. Only an output that this rank does not get is null.
    unsafe {
        match *collective {
            Collective::AllReduce(how) => {
                call!(api, ncclAllReduce(from, to, count, how.data_type, how.code(), comm, stream))
            }
            Collective::Reduce(how, root) => {
                let (kind, root) = (how.data_type, root as c_int);
                call!(api, ncclReduce(from, to, count, kind, how.code(), root, comm, stream))
            }
            Collective::ReduceScatter(how) => {
                let kind = how.data_type;
                call!(api, ncclReduceScatter(from, to, count, kind, how.code(), comm, stream))
            }
            Collective::Broadcast { root, .. } => {
                let at = if from.is_null() { to } else { from };
                call!(api, ncclBroadcast(at, at, share, ncclUint8, root as c_int, comm, stream))
            }
            Collective::AllGather { .. } => {
                call!(api, ncclAllGather(from, to, share, ncclUint8, comm, stream))
            }
        }
    }
}
