//! Tells the `cpu` platform which memory a launch may use.

use std::ffi::c_void;

/// A buffer or a view that a launch passes: `rows` runs of `width` bytes, `pitch` apart.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
#[allow(missing_docs)]
pub struct LaunchArray {
    pub start: *mut c_void,
    pub width: usize,
    pub pitch: usize,
    pub rows: usize,
    pub writable: bool,
}

/// Calls `launch`. On `cpu`, a checked kernel that it queues may use no other part of the arrays'
/// allocations. Other platforms never look at `arrays`.
#[inline(always)]
pub fn with_launch_arrays<R>(
    arrays: impl Iterator<Item = LaunchArray>,
    launch: impl FnOnce() -> R,
) -> R {
    describe(arrays);
    let result = launch();
    describe(std::iter::empty());
    result
}

#[cfg(platform = "cpu")]
fn describe(arrays: impl Iterator<Item = LaunchArray>) {
    unsafe extern "C" {
        fn hipCpuDescribeArrays(arrays: *const LaunchArray, count: usize);
    }
    let arrays = Vec::from_iter(arrays);
    // SAFETY: it copies this many.
    unsafe { hipCpuDescribeArrays(arrays.as_ptr(), arrays.len()) };
}

#[cfg(not(platform = "cpu"))]
#[inline(always)]
fn describe(_: impl Iterator<Item = LaunchArray>) {}
