//! One of the HIP streams behind a stream, with what libraries keep for it.

use std::any::Any;
use std::collections::VecDeque;
use std::ffi::c_int;
use std::mem;
use std::sync::{Arc, Mutex};

use super::device::Device;
use super::host_memory::HostMemory;
use super::lock;
use super::marker::Marker;
use crate::raw::{self, Result, in_drop};

/// The bytes that a fill repeats, and the size of the pinned block that holds the repeats.
pub type Pattern = (Vec<u8>, usize);

/// Its HIP stream is not closed before it is dropped, so its methods are safe.
pub struct RawStream {
    pub hip: Arc<raw::stream::Stream>,
    pub device: &'static Device,
    /// Handles and workspaces that no submission has borrowed, by their type.
    states: Mutex<Vec<Box<dyn Any + Send>>>,
    /// The sources of its latest fills.
    pub fill_sources: Mutex<VecDeque<(Pattern, HostMemory)>>,
}

impl RawStream {
    pub fn new(device: &'static Device, priority: c_int) -> Result<Self> {
        let hip = device.with_room(|| raw::stream::Stream::new(device.ordinal, priority))?;
        Ok(Self::of(device, hip))
    }

    pub fn of(device: &'static Device, hip: raw::stream::Stream) -> Self {
        Self {
            hip: Arc::new(hip),
            device,
            states: Mutex::default(),
            fill_sources: Mutex::default(),
        }
    }

    pub fn record(&self, timed: bool) -> Result<Marker> {
        // SAFETY: the stream is not closed.
        unsafe { self.device.events.record(&self.hip, timed) }
    }

    /// Marks the work queued so far, or else waits for it.
    pub fn record_or_finish(&self) -> Result<Marker> {
        // SAFETY: the stream is not closed.
        unsafe { self.device.events.record_or_finish(&self.hip) }
    }

    /// Makes later work wait for a marker, or else waits for it.
    pub fn wait(&self, marker: &Marker) -> Result {
        // SAFETY: the stream is not closed.
        unsafe { marker.make_wait(&self.hip) }
    }

    /// Makes later work wait for `earlier`'s work so far. The order holds even after an error.
    pub fn follow(&self, earlier: &Self) -> Result {
        if Arc::ptr_eq(&self.hip, &earlier.hip) {
            Ok(())
        } else {
            self.wait(&earlier.record_or_finish()?)
        }
    }

    pub fn take_state<T: Any>(&self) -> Option<Box<T>> {
        let mut states = lock(&self.states);
        let index = states.iter().rposition(|state| state.is::<T>())?;
        states.swap_remove(index).downcast().ok()
    }

    pub fn has_states(&self) -> bool {
        !lock(&self.states).is_empty()
    }

    pub fn put_state(&self, state: Box<dyn Any + Send>) {
        lock(&self.states).push(state);
    }
}

/// Its owner has waited for its work.
impl Drop for RawStream {
    fn drop(&mut self) {
        let mut states = mem::take(self.states.get_mut().unwrap_or_else(|held| held.into_inner()));
        if !states.is_empty() {
            let clear = || {
                states.clear();
                Ok(())
            };
            // SAFETY: the states are `Send`.
            in_drop(unsafe { self.device.ordinal.run(clear) });
            // Empty, unless their destructors could not be given their device.
            states.into_iter().for_each(mem::forget);
        }
        if raw::process::check().is_ok() {
            self.hip.close();
        }
    }
}
