use std::ffi::c_void;
use std::sync::Arc;

use hip_rt::sys::{hipError_t, hipStream_t};
use hip_rt::{Cause, Status, Submission};

unsafe extern "C" {
    /// hip-cpu's. hip-sys does not bind it, since not every toolkit has it.
    fn hipLaunchHostFunc(
        stream: hipStream_t,
        function: unsafe extern "C" fn(*mut c_void),
        data: *mut c_void,
    ) -> hipError_t;
}

/// Queues `work` in the stream's order, or makes it part of the graph that is being captured. It is
/// how a library runs on the `cpu` platform, where the host can reach the device's memory.
///
/// `work` must not call hip-rt. If it panics, the process aborts.
pub fn on_host<F: Fn() + Send + Sync + 'static>(
    submission: &Submission<'_>,
    work: F,
) -> Result<(), Cause> {
    unsafe extern "C" fn replay<F: Fn()>(work: *mut c_void) {
        // SAFETY: the graph keeps the closure alive.
        unsafe { (*work.cast::<F>())() }
    }
    unsafe extern "C" fn once<F: Fn()>(work: *mut c_void) {
        // SAFETY: this call owns the count that `into_raw` left.
        unsafe { Arc::from_raw(work.cast::<F>())() }
    }

    let work = Arc::new(work);
    // SAFETY: the stream is alive, and each function gets the pointer that it expects. A launch
    // that fails will not run, so its count is given up here.
    let status = unsafe {
        if submission.is_capturing() {
            submission.keep_alive(work.clone());
            hipLaunchHostFunc(submission.raw(), replay::<F>, Arc::as_ptr(&work).cast_mut().cast())
        } else {
            let data = Arc::into_raw(work);
            let status = hipLaunchHostFunc(submission.raw(), once::<F>, data.cast_mut().cast());
            if status != hipError_t::hipSuccess {
                drop(Arc::from_raw(data));
            }
            status
        }
    };
    match status {
        hipError_t::hipSuccess => Ok(()),
        _ => Err(Cause::Call { call: "hipLaunchHostFunc", status: Status(status) }),
    }
}
