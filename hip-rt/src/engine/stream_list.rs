use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use super::lock;
use crate::raw::stream::Stream;
use crate::raw::{Result, process};

/// The raw streams of a device on which work runs. Those of captures are not among them.
#[derive(Default)]
pub struct StreamList(Mutex<HashMap<usize, Arc<Stream>>>);

impl StreamList {
    pub fn add(&self, stream: &Arc<Stream>) {
        lock(&self.0).insert(Arc::as_ptr(stream).addr(), Arc::clone(stream));
    }

    /// Takes a stream off, and tells whether none is left.
    pub fn remove(&self, stream: &Arc<Stream>) -> bool {
        let mut streams = lock(&self.0);
        streams.remove(&Arc::as_ptr(stream).addr());
        streams.is_empty()
    }

    /// Waits for the work queued so far on each, even after an error on one.
    pub fn finish(&self) -> Result {
        process::check()?;
        let streams = Vec::from_iter(lock(&self.0).values().cloned());
        streams.iter().map(|stream| stream.finish_unchecked()).fold(Ok(()), Result::and)
    }
}
