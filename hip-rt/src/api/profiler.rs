use std::marker::PhantomData;

use crate::raw::profiler;

/// A named range on this thread's row of a profiler's timeline (roctx, or NVTX), until it is
/// dropped. Ranges nest. Without the profiler's library it does nothing.
///
/// ```
/// let _range = hip_rt::ProfilerRange::new("load the input");
/// hip_rt::profiler_mark("header read");
/// ```
#[derive(Debug)]
#[must_use = "the range ends when it is dropped"]
pub struct ProfilerRange {
    this_thread: PhantomData<*const ()>,
}

impl ProfilerRange {
    /// Begins a range.
    pub fn new(name: &str) -> Self {
        profiler::push(name);
        Self { this_thread: PhantomData }
    }
}

impl Drop for ProfilerRange {
    fn drop(&mut self) {
        profiler::pop();
    }
}

/// Marks an instant on a profiler's timeline. Without the profiler's library it does nothing.
pub fn profiler_mark(name: &str) {
    profiler::mark(name);
}
