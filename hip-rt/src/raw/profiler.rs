//! roctx or NVTX. Without the profiler's library these do nothing.

use std::ffi::c_char;
use std::sync::LazyLock;

// SAFETY: it has no preconditions.
static PRESENT: LazyLock<bool> =
    LazyLock::new(|| unsafe { hip_sys::hipShimProfilerPresent() } != 0);

pub fn push(name: &str) {
    annotate(hip_sys::hipShimRangePush, name);
}

pub fn pop() {
    if *PRESENT {
        // SAFETY: it has no preconditions.
        unsafe { hip_sys::hipShimRangePop() };
    }
}

pub fn mark(name: &str) {
    annotate(hip_sys::hipShimMark, name);
}

fn annotate(function: unsafe extern "C" fn(*const c_char), name: &str) {
    if *PRESENT {
        let name = [name.as_bytes(), &[0]].concat();
        // SAFETY: both of the shim's functions take a C string, and copy it.
        unsafe { function(name.as_ptr().cast()) };
    }
}
