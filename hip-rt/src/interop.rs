//! Raw pointers and stream handles, in and out, for hipBLAS, RCCL, MPI and C++ host functions.

use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::Ordering;

use hip_sys::hipStream_t;

use crate::allocation::{Allocation, Storage};
use crate::error::check;
use crate::lane::Lane;
use crate::queue::ThisThread;
use crate::slice::whole_elements;
use crate::span::{Span, bytes_of};
use crate::{Arg, Buffer, Cause, Device, Pod, Result, Stream};

impl Stream {
    /// Lets other code queue work on this stream, as if it were a launch with these arguments.
    ///
    /// `queue` gets the `hipStream_t`, with its device selected; take the arrays' addresses
    /// beforehand with [`as_ptr`](crate::DeviceArray::as_ptr). Naming the arrays in `args` checks
    /// their stream, moves their fences, and lets overlaps and graphs take the work into account.
    /// The stream is locked meanwhile, and hip-rt calls on it from `queue` fail.
    ///
    /// ```
    /// use hip_rt::{Arg, Device, Status, sys};
    ///
    /// let stream = Device::new(0)?.stream()?;
    /// let mut bytes = stream.zeros::<u8>(3)?;
    /// let address = bytes.as_mut_ptr().cast();
    /// let status = stream.with_raw(&[Arg::output(&mut bytes)], |raw| {
    ///     // SAFETY: the buffer has three bytes, and is named as an output.
    ///     unsafe { sys::hipMemsetAsync(address, 7, 3, raw) }
    /// })?;
    /// Status(status).check("hipMemsetAsync")?;
    /// assert_eq!(bytes.to_vec()?, [7, 7, 7]);
    /// # Ok::<(), hip_rt::Error>(())
    /// ```
    #[track_caller]
    pub fn with_raw<R>(&self, args: &[Arg<'_>], queue: impl FnOnce(hipStream_t) -> R) -> Result<R> {
        // A panic waits until the fences have moved behind whatever was queued.
        let outcome = self.submit(args.iter().filter_map(|arg| arg.memory), |lane| {
            self.0.lent_to.store(ThisThread::get().0, Ordering::Relaxed);
            let outcome = panic::catch_unwind(AssertUnwindSafe(|| queue(lane.handle.raw)));
            self.0.lent_to.store(0, Ordering::Relaxed);
            Ok(outcome)
        })?;
        Ok(outcome.unwrap_or_else(|payload| panic::resume_unwind(payload)))
    }

    /// The `hipStream_t` on which work runs outside overlaps and captures, valid while the stream
    /// lives. It suits a library that keeps a stream, as with `hipblasSetStream`; prefer
    /// [`with_raw`](Self::with_raw) for the calls themselves.
    pub fn as_raw(&self) -> hipStream_t {
        self.0.main.raw
    }

    /// Uses another library's stream. hip-rt waits for it at the end, and does not destroy it.
    ///
    /// # Safety
    ///
    /// `raw` is a stream of `device` and not a per-thread one. Until this stream and all its
    /// buffers, events and graphs are gone, `raw` is neither destroyed nor put into capture.
    #[track_caller]
    pub unsafe fn from_raw(device: Device, raw: hipStream_t) -> Result<Self> {
        let mut priority = 0;
        if !raw.is_null() {
            // SAFETY: the caller's promise, and `priority` is writable.
            device.run(|| unsafe { call!(hipStreamGetPriority(raw, &mut priority)) })?;
        }
        Ok(Self::on(Lane::borrow(device, raw)?, priority))
    }
}

impl<T: Pod> Buffer<T> {
    /// Uses another library's device or managed memory as a buffer of `stream`. Dropping the
    /// buffer waits for the stream, and does not free the memory.
    ///
    /// # Safety
    ///
    /// `pointer` addresses `len` initialised elements. Until the buffer and any graph that
    /// captured it are gone, they stay allocated and nothing uses them out of the stream's order.
    #[track_caller]
    pub unsafe fn from_raw(stream: &Stream, pointer: *mut T, len: usize) -> Result<Self> {
        let span = whole_elements::<T>(Span::line(pointer.cast(), bytes_of::<T>(len)?))?;
        if len > 0 {
            let (device, mut info) = (stream.device(), hip_sys::hipShimPointerInfo::default());
            // SAFETY: any address may be asked about, and `info` is writable.
            let mut ask = || unsafe { hip_sys::hipShimGetPointerInfo(&mut info, span.address) };
            device.run(|| check("hipPointerGetAttributes", ask()))?;
            if info.memory == hip_sys::hipShimMemoryDevice {
                Device::new(info.device as usize)?.must_be(device)?;
            } else if info.memory != hip_sys::hipShimMemoryManaged {
                return Err(Cause::Invalid(format!("{pointer:p} is not device memory")).into());
            }
        }
        Ok(Self::new(Allocation::new(stream, span.address, span.width, Storage::Borrowed)))
    }
}
