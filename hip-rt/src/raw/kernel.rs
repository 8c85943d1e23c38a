//! Queries and launches of kernels, and the addresses of linked variables.

use std::ffi::{c_int, c_void};
use std::ptr;

use hip_sys::{dim3, hipFunction_t};

use super::call::Ordinal;
use super::cause::{Cause, Result};
use super::properties::{Properties, count};
use super::span::Span;
use super::stream::Stream;
use super::target::with_linked_code;

/// Gives the host's handle for a kernel or a variable that is linked into the program.
pub type Linked = unsafe extern "C" fn() -> *const c_void;

/// What a kernel needs of a device.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct KernelInfo {
    /// The largest block: its `__launch_bounds__`, or else the compiler's default.
    pub max_threads_per_block: usize,
    /// The bytes of its `__shared__` variables.
    pub static_shared: usize,
    /// The bytes of scratch memory of a thread.
    pub local_memory: usize,
    /// The registers of a thread.
    pub registers: usize,
}

/// A kernel's handle. Its methods need it to be valid: a module's must be loaded on that device.
#[derive(Clone, Copy)]
pub enum Function {
    Linked(Linked),
    Loaded(hipFunction_t),
}

// SAFETY: the handles are valid on any thread.
unsafe impl Send for Function {}
// SAFETY: as above.
unsafe impl Sync for Function {}

impl Function {
    /// # Safety
    ///
    /// The handle is valid.
    pub unsafe fn info(self, device: Ordinal, card: &Properties) -> Result<KernelInfo> {
        let mut info = hip_sys::hipShimKernelInfo::default();
        // SAFETY: the caller's promise, and `info` is writable.
        unsafe {
            match self {
                Self::Linked(handle) => with_linked_code(
                    card,
                    || call!(device, hipShimGetKernelInfo(&mut info, handle()) as "hipFuncGetAttributes"),
                ),
                Self::Loaded(handle) => {
                    call!(device, hipShimGetFunctionInfo(&mut info, handle) as "hipFuncGetAttribute")
                }
            }
        }?;
        Ok(KernelInfo {
            max_threads_per_block: count(info.max_threads_per_block),
            static_shared: info.static_shared,
            local_memory: info.local_memory,
            registers: count(info.registers),
        })
    }

    /// # Safety
    ///
    /// The handle is valid, and [`Self::info`] has succeeded for the device.
    pub unsafe fn occupancy(self, device: Ordinal, threads: c_int, shared: usize) -> Result<usize> {
        let mut blocks = 0;
        let out = &raw mut blocks;
        // SAFETY: the caller's promise, and `blocks` is writable.
        unsafe {
            match self {
                Self::Linked(handle) => call!(
                    device,
                    hipOccupancyMaxActiveBlocksPerMultiprocessor(out, handle(), threads, shared)
                ),
                Self::Loaded(handle) => call!(
                    device,
                    hipModuleOccupancyMaxActiveBlocksPerMultiprocessor(
                        out, handle, threads, shared
                    )
                ),
            }
        }?;
        Ok(count(blocks))
    }

    /// Opts in to more dynamic shared memory than any block can have.
    ///
    /// # Safety
    ///
    /// As for [`Self::occupancy`].
    pub unsafe fn allow_shared(self, device: Ordinal, bytes: c_int) -> Result {
        let Self::Linked(handle) = self else { return Ok(()) };
        // SAFETY: the caller's promise.
        unsafe {
            call!(device, hipShimAllowDynamicShared(handle(), bytes) as "hipFuncSetAttribute")
        }
    }

    /// Fails if a capture might not hold the kernel.
    pub fn check_capturable(self) -> Result {
        if matches!(self, Self::Loaded(_)) && !hip_sys::captures_module_kernels() {
            return Err(Cause::Unsupported("capture a module's kernels, which needs ROCm 5.7"));
        }
        Ok(())
    }

    /// Queues the kernel. `arrays` are its spans, and whether it may write each, for hip-cpu to check.
    ///
    /// # Safety
    ///
    /// As for [`Self::occupancy`]. The stream is not closed, the sizes are within the limits, and
    /// the kernel is sound with these values.
    #[inline]
    pub unsafe fn launch(
        self,
        stream: &Stream,
        (grid, block, shared): (dim3, dim3, usize),
        values: *mut *mut c_void,
        arrays: impl Iterator<Item = (Span, bool)>,
    ) -> Result {
        let (device, stream) = (stream.device, stream.handle);
        // SAFETY: the caller's promise.
        let launch = || unsafe {
            match self {
                Self::Linked(handle) => {
                    checked!(hipLaunchKernel(handle(), grid, block, values, shared, stream))
                }
                Self::Loaded(handle) => {
                    let (dim3 { x, y, z }, shared, extra) = (grid, shared as u32, ptr::null_mut());
                    checked!(hipModuleLaunchKernel(
                        handle, x, y, z, block.x, block.y, block.z, shared, stream, values, extra
                    ))
                }
            }
        };
        let arrays = arrays.map(|(Span { address: start, width, rows, pitch }, writable)| {
            hip_sys::LaunchArray { start, width, pitch, rows, writable }
        });
        // SAFETY: the closure uses nothing that is tied to this thread.
        unsafe { device.run(|| hip_sys::with_launch_arrays(arrays, launch)) }
    }
}

/// The address of a linked variable on a device.
///
/// # Safety
///
/// The handle is a variable's.
pub unsafe fn variable(handle: Linked, device: Ordinal, card: &Properties) -> Result<*mut c_void> {
    let mut address = ptr::null_mut();
    // SAFETY: the caller's promise, and `address` is writable.
    with_linked_code(card, || unsafe {
        call!(device, hipGetSymbolAddress(&mut address, handle()))
    })?;
    Ok(address)
}
