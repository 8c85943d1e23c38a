use std::ffi::c_char;
use std::marker::PhantomData;
use std::sync::LazyLock;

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
        annotate(hip_sys::hipShimRangePush, name);
        Self { this_thread: PhantomData }
    }
}

impl Drop for ProfilerRange {
    fn drop(&mut self) {
        if *PRESENT {
            // SAFETY: it has no preconditions.
            unsafe { hip_sys::hipShimRangePop() };
        }
    }
}

/// Marks an instant on a profiler's timeline. Without the profiler's library it does nothing.
pub fn profiler_mark(name: &str) {
    annotate(hip_sys::hipShimMark, name);
}

// SAFETY: it has no preconditions.
static PRESENT: LazyLock<bool> =
    LazyLock::new(|| unsafe { hip_sys::hipShimProfilerPresent() } != 0);

fn annotate(function: unsafe extern "C" fn(*const c_char), name: &str) {
    if *PRESENT {
        let name = [name.as_bytes(), &[0]].concat();
        // SAFETY: both of the shim's functions take a C string, and copy it.
        unsafe { function(name.as_ptr().cast()) };
    }
}
