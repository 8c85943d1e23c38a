use std::ffi::c_void;
use std::sync::Arc;

use hip_rt::{Arg, Cause, Device, DeviceArray, DeviceMatrix, Pod, Result, Stream};
use hip_vendor::Failure;

use crate::array::{Array, Float, Layout, gather, is_direct, scatter};
use crate::backend;
use crate::shape::Shape;

/// What a plan turns into what.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Complex,
    RealToComplex,
    ComplexToReal,
}

/// The sign of the exponent: minus, and plus.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Inverse,
}

/// The dense, aligned memory of one run. Input and output are the same, or do not overlap.
#[derive(Clone, Copy)]
pub struct Run {
    pub direction: Direction,
    pub input: *mut c_void,
    pub output: *mut c_void,
}

// SAFETY: the addresses are used only by the work that the stream runs in its order.
unsafe impl Send for Run {}
// SAFETY: as above.
unsafe impl Sync for Run {}

/// A back end's plan, and the way of arrays to it. Its callers have checked their lengths.
pub struct Plan {
    device: Device,
    /// `None` if there is nothing to compute: no transforms, or one point each.
    inner: Option<Arc<backend::Plan>>,
}

impl Plan {
    #[track_caller]
    pub fn new<T: Float>(stream: &Stream, kind: Kind, shape: &Shape) -> Result<Self> {
        let shape = shape.squeezed();
        let (device, has_work) = (stream.device(), shape.batch > 0 && !shape.axes.is_empty());
        let plan = || backend::Plan::new(device, kind, T::IS_DOUBLE, &shape).map(Arc::new);
        // cuFFT synchronises the device when it plans a size with a large prime factor.
        let inner = device.outside_captures(|| has_work.then(plan).transpose())??;
        Ok(Self { device, inner })
    }

    #[track_caller]
    pub fn in_place<T: Float, E: Pod, const D: usize>(
        &self,
        direction: Direction,
        data: &mut DeviceArray<E, D>,
    ) -> Result<()>
    where
        DeviceArray<E, D>: Array<E>,
    {
        let stream = data.stream().clone();
        if is_direct::<T, E, D>(data) {
            return self.submit(&stream, direction, None, Arg::output(data).named("data"));
        }
        let mut data = data.rows_mut()?;
        let mut copy = gather(&data, &stream)?;
        self.submit(&stream, direction, None, Arg::output(&mut copy))?;
        scatter(&copy, &mut data)
    }

    #[track_caller]
    pub fn apart<T: Float, I: Pod, O: Pod, const D: usize, const E: usize>(
        &self,
        direction: Direction,
        input: &mut DeviceArray<I, D>,
        output: &mut DeviceArray<O, E>,
    ) -> Result<()>
    where
        DeviceArray<I, D>: Array<I>,
        DeviceArray<O, E>: Array<O>,
    {
        let stream = output.stream().clone();
        let mut copy;
        let input = if is_direct::<T, I, D>(input) {
            Arg::output(input).named("input")
        } else {
            copy = gather(&*input.rows_mut()?, &stream)?;
            Arg::output(&mut copy)
        };
        if is_direct::<T, O, E>(output) {
            return self.submit(
                &stream,
                direction,
                Some(input),
                Arg::output(output).named("output"),
            );
        }
        // SAFETY: the transform writes all of it.
        let mut result = unsafe { stream.uninit::<O>(output.len()) }?;
        self.submit(&stream, direction, Some(input), Arg::output(&mut result))?;
        scatter(&result, &mut *output.rows_mut()?)
    }

    /// Whether a run leaves the numbers as they are, so that only [`in_place`](Self::in_place) serves.
    pub fn is_identity(&self) -> bool {
        self.inner.is_none()
    }

    /// The transform of `input`, in new memory of `stream`.
    #[track_caller]
    pub fn through_copy<T: Float, E: Pod>(
        &self,
        direction: Direction,
        input: &DeviceMatrix<E>,
        stream: &Stream,
    ) -> Result<hip_rt::Buffer<E>> {
        let mut copy = gather(input, stream)?;
        self.in_place::<T, E, 1>(direction, &mut copy)?;
        Ok(copy)
    }

    /// Each run has a work area of its own from the stream's cache, so that one plan can serve
    /// several streams, overlaps and graphs at once.
    #[track_caller]
    fn submit(
        &self,
        stream: &Stream,
        direction: Direction,
        input: Option<Arg<'_>>,
        output: Arg<'_>,
    ) -> Result<()> {
        if stream.device() != self.device {
            let (owner, user) = (self.device.index(), stream.device().index());
            return Err(Cause::WrongDevice { owner, user }.into());
        }
        let Some(plan) = &self.inner else { return Ok(()) };
        let mut work = match plan.work_bytes() {
            0 => None,
            // SAFETY: only the library reads it, after writing it.
            bytes => Some(unsafe { stream.uninit::<u8>(bytes) }?),
        };
        let arrays = (input, output, work.as_mut());
        Ok(stream.submit(arrays, |submission, (input, output, work)| -> Result<(), Failure> {
            let run = Run { direction, input: input.unwrap_or(output), output };
            // SAFETY: the arrays are submitted for writing, dense, aligned and of the plan's size.
            Ok(unsafe { plan.run(submission, run, work) }?)
        })?)
    }
}
