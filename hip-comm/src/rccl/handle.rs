use std::ffi::c_int;
use std::ptr;
use std::sync::Arc;

use hip_rt::bytemuck::cast;
use hip_rt::{Cause, Result, Status, Stream, sys};
use hip_vendor::call;

use super::Watchdog;
use super::side_thread::within;
use super::watchdog::{GRACE, Raw};
use crate::options::overdue;
use crate::plan::Place;
use crate::sys::ncclUniqueId;

/// Owns one of the library's communicators, unless the watchdog aborts it.
pub(crate) struct Handle {
    pub(super) raw: Raw,
    pub(super) watchdog: Arc<Watchdog>,
    /// Its index among the watchdog's cards.
    pub(super) card: usize,
}

impl Handle {
    /// Joins the other ranks, on the watchdog's one card.
    #[track_caller]
    pub(super) fn join(watchdog: &Arc<Watchdog>, id: [u8; 128], place: Place) -> Result<Arc<Self>> {
        let (api, device) = (watchdog.library().api, watchdog.card(0).0.device().index());
        let size = c_int::try_from(place.size).map_err(|_| Cause::TooLarge)?;
        let mut handles = Self::start(watchdog, move || {
            let (mut raw, id) = (ptr::null_mut(), ncclUniqueId { internal: cast(id) });
            // SAFETY: the thread is ours, `raw` is writable, and the library checks the rest.
            unsafe {
                Status(sys::hipSetDevice(device as c_int)).check("hipSetDevice")?;
                call!(api, ncclCommInitRank(&mut raw, size, id, place.rank as c_int))?;
            }
            Ok(vec![Raw(raw)])
        })?;
        Ok(handles.remove(0))
    }

    /// A rank for each of the watchdog's streams.
    #[track_caller]
    pub fn for_cards(watchdog: &Arc<Watchdog>, streams: &[Stream]) -> Result<Vec<Arc<Self>>> {
        let api = watchdog.library().api;
        let devices: Vec<_> = streams.iter().map(|stream| stream.device().index() as _).collect();
        Self::start(watchdog, move || {
            let (mut raws, count) = (vec![ptr::null_mut(); devices.len()], devices.len() as c_int);
            // SAFETY: both lists have `count` entries.
            unsafe { call!(api, ncclCommInitAll(raws.as_mut_ptr(), count, devices.as_ptr())) }?;
            Ok(raws.into_iter().map(Raw).collect())
        })
    }

    /// The library waits for a missing rank for ever, and before 2.14 has no way to stop that.
    #[track_caller]
    fn start(
        watchdog: &Arc<Watchdog>,
        start: impl FnOnce() -> Result<Vec<Raw>> + Send + 'static,
    ) -> Result<Vec<Arc<Self>>> {
        let (api, timeout) = (watchdog.library().api, watchdog.timeout());
        let too_late = move |started: Result<Vec<Raw>>| {
            for raw in started.into_iter().flatten() {
                // SAFETY: nothing else has seen it.
                let _ = unsafe { call!(api, ncclCommAbort(raw.0)) };
            }
        };
        let Some(started) = within(timeout, start, too_late)? else {
            let what = format!("the start of {}", api.name());
            return Err(Cause::Unavailable(overdue(&what, timeout)).into());
        };
        let raws = started?;
        watchdog.live().extend(&raws);
        let own = |(card, raw)| Arc::new(Self { raw, watchdog: Arc::clone(watchdog), card });
        Ok(raws.into_iter().enumerate().map(own).collect())
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        let Self { raw, ref watchdog, card } = *self;
        if watchdog.card(card).0.device().synchronize().is_err() || watchdog.check().is_err() {
            return;
        }
        let mut live = watchdog.live();
        let Some(index) = live.iter().position(|live| *live == raw) else { return };
        live.swap_remove(index);
        drop(live);
        // Unlike an abort, this sends what is still on its way. It may wait for a dead peer.
        let api = watchdog.library().api;
        // SAFETY: it is ours again, and its work is over.
        let destroy = move || unsafe { call!(api, ncclCommDestroy({ raw }.0)) };
        let _ = within(GRACE.min(watchdog.timeout()), destroy, drop);
    }
}
