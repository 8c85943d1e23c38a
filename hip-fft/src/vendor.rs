//! The back end on hipFFT and cuFFT, which differ only in their names and in the type of a handle.

#[allow(dead_code, nonstandard_style, clippy::all, clippy::undocumented_unsafe_blocks)]
#[cfg_attr(platform = "amd", path = "sys/hipfft.rs")]
#[cfg_attr(platform = "nvidia", path = "sys/cufft.rs")]
mod sys;

use std::path::Path;
use std::ptr;
use std::sync::{Arc, Mutex, PoisonError};

use hip_rt::sys::hipStream_t;
use hip_rt::{Cause, Device, Submission};
use hip_vendor::{Library, Opened, call};
#[cfg(platform = "nvidia")]
use sys::{
    CUFFT_C2C as C2C, CUFFT_C2R as C2R, CUFFT_D2Z as D2Z, CUFFT_FORWARD as FORWARD,
    CUFFT_INVERSE as INVERSE, CUFFT_R2C as R2C, CUFFT_Z2D as Z2D, CUFFT_Z2Z as Z2Z,
    cufftHandle as Raw,
};
#[cfg(platform = "amd")]
use sys::{
    HIPFFT_BACKWARD as INVERSE, HIPFFT_C2C as C2C, HIPFFT_C2R as C2R, HIPFFT_D2Z as D2Z,
    HIPFFT_FORWARD as FORWARD, HIPFFT_R2C as R2C, HIPFFT_Z2D as Z2D, HIPFFT_Z2Z as Z2Z,
    hipfftHandle as Raw,
};

use crate::plan::{Direction, Kind, Run};
use crate::shape::Shape;

/// Calls the function of this platform.
macro_rules! either {
    ($api:expr, $amd:ident | $nvidia:ident $arguments:tt) => {{
        #[cfg(platform = "amd")]
        let result = call!($api, $amd $arguments);
        #[cfg(platform = "nvidia")]
        let result = call!($api, $nvidia $arguments);
        result
    }};
}

static LIBRARY: Library<sys::Functions> = hip_vendor::library!(|_, status| meaning(status).into());

fn meaning(status: i32) -> &'static str {
    match status {
        1 => "the plan is not valid",
        2 => "out of memory",
        4 => "a pointer or a value is not valid",
        5 => "an internal error",
        6 => "a kernel could not run",
        7 => "the library could not start",
        8 => "the size is not supported",
        11 => "the plan is another device's",
        12 => "rocFFT could not make a plan for this size and card",
        13 => "there is no work area",
        14 | 16 => "this release does not support it",
        17..=20 => "the library could not compile its kernels; it needs nvJitLink and NVRTC",
        _ => "an unknown status",
    }
}

pub fn library() -> Result<Option<&'static Path>, Cause> {
    LIBRARY.complete().map(Some)
}

pub struct Plan {
    api: &'static Opened<sys::Functions>,
    device: Device,
    transform: u32,
    work_bytes: usize,
    handle: Mutex<Handle>,
}

/// A handle, and what it was last told.
struct Handle {
    raw: Raw,
    stream: hipStream_t,
    work: Option<*mut u8>,
}

// SAFETY: any thread may use a handle, one at a time.
unsafe impl Send for Handle {}

impl Plan {
    pub fn new(device: Device, kind: Kind, double: bool, shape: &Shape) -> Result<Self, Cause> {
        let (whole, half) = (shape.points() as i64, shape.halved().points() as i64);
        let (transforms, input, output) = match kind {
            Kind::Complex => ([C2C, Z2Z], whole, whole),
            Kind::RealToComplex => ([R2C, D2Z], whole, half),
            Kind::ComplexToReal => ([C2R, Z2D], half, whole),
        };
        let (api, transform) = (LIBRARY.get()?, transforms[usize::from(double)]);
        let mut axes: Vec<_> = shape.axes.iter().map(|&axis| axis as i64).collect();
        let (rank, batch, dense) = (axes.len() as i32, shape.batch as i64, ptr::null_mut());
        // SAFETY: zero is a value of either type of handle, and the pointers are to locals. With no
        // embedding, the layout is the dense one.
        unsafe {
            let mut raw: Raw = std::mem::zeroed();
            either!(api, hipfftCreate | cufftCreate(&mut raw))?;
            let handle = Mutex::new(Handle { raw, stream: ptr::null_mut(), work: None });
            let mut plan = Self { api, device, transform, work_bytes: 0, handle };
            either!(api, hipfftSetAutoAllocation | cufftSetAutoAllocation(raw, 0))?;
            either! { api, hipfftMakePlanMany64 | cufftMakePlanMany64(
                raw, rank, axes.as_mut_ptr(), dense, 1, input, dense, 1, output,
                transform, batch, &mut plan.work_bytes,
            )}?;
            Ok(plan)
        }
    }

    #[inline]
    pub fn work_bytes(&self) -> usize {
        self.work_bytes
    }

    /// # Safety
    ///
    /// The run's memory has the plan's size, and `work` its [`work_bytes`](Self::work_bytes). All
    /// are this submission's to write, and its device is the plan's.
    pub unsafe fn run(
        self: &Arc<Self>,
        submission: &Submission<'_>,
        Run { direction, input, output }: Run,
        work: Option<*mut u8>,
    ) -> Result<(), Cause> {
        if submission.is_capturing() {
            submission.keep_alive(self.clone());
        }
        let sign = if direction == Direction::Forward { FORWARD } else { INVERSE as i32 };
        let mut handle = self.handle.lock().unwrap_or_else(PoisonError::into_inner);
        let (api, raw, stream) = (self.api, handle.raw, submission.raw());
        // SAFETY: the caller's promise, and the lock keeps other threads from the handle.
        unsafe {
            if handle.stream != stream {
                either!(api, hipfftSetStream | cufftSetStream(raw, stream.cast()))?;
                handle.stream = stream;
            }
            if let Some(area) = work.filter(|_| handle.work != work) {
                either!(api, hipfftSetWorkArea | cufftSetWorkArea(raw, area.cast()))?;
                handle.work = work;
            }
            let (from, to) = (input, output);
            match self.transform {
                C2C => {
                    either!(api, hipfftExecC2C | cufftExecC2C(raw, from.cast(), to.cast(), sign))
                }
                Z2Z => {
                    either!(api, hipfftExecZ2Z | cufftExecZ2Z(raw, from.cast(), to.cast(), sign))
                }
                R2C => either!(api, hipfftExecR2C | cufftExecR2C(raw, from.cast(), to.cast())),
                D2Z => either!(api, hipfftExecD2Z | cufftExecD2Z(raw, from.cast(), to.cast())),
                C2R => either!(api, hipfftExecC2R | cufftExecC2R(raw, from.cast(), to.cast())),
                _ => either!(api, hipfftExecZ2D | cufftExecZ2D(raw, from.cast(), to.cast())),
            }
        }
    }
}

impl Drop for Plan {
    /// Queued runs use the plan's tables and kernels. If they may not be over, the plan leaks.
    fn drop(&mut self) {
        let raw = self.handle.get_mut().unwrap_or_else(PoisonError::into_inner).raw;
        // A stream that a collective has declared failed gives this error after the wait.
        if self
            .device
            .synchronize()
            .is_err_and(|error| !matches!(error.cause(), Cause::Unavailable(_)))
        {
            return;
        }
        // SAFETY: the handle is ours, and nothing uses it.
        let destroy = || unsafe { either!(self.api, hipfftDestroy | cufftDestroy(raw)) };
        // A submission selects the device, and nothing else can be using a new stream.
        let _ = self.device.stream().and_then(|stream| stream.with_raw(&[], |_| destroy()));
    }
}
