use std::fmt;
use std::marker::PhantomData;

use hip_rt::{DeviceArray, Pod, Result, Stream};
use num_complex::Complex;

use crate::array::{Array, Float, Layout, scatter};
use crate::plan::{Direction, Kind, Plan};
use crate::shape::Shape;

/// A plan for transforms of complex numbers, as NumPy's `fftn` but with no scaling either way.
///
/// It serves every stream and thread of its device, also at once. Dropping it waits for the device;
/// a graph keeps it alive.
///
/// ```
/// use hip_fft::{Complex, Fft};
///
/// let stream = hip_rt::Device::new(0)?.stream()?;
/// let plan = Fft::<f64>::new(&stream, &[2, 2], 1)?;
/// let mut image = stream.upload(&[1.0, 2.0, 3.0, 4.0].map(Complex::from))?;
/// plan.forward(&mut image)?;
/// assert_eq!(image.to_vec()?, [10.0, -2.0, -4.0, 0.0].map(Complex::from));
/// plan.inverse(&mut image)?;
/// assert_eq!(image.get(1)? / plan.points() as f64, Complex::from(2.0));
/// # Ok::<(), hip_rt::Error>(())
/// ```
pub struct Fft<T> {
    shape: Shape,
    plan: Plan,
    float: PhantomData<T>,
}

impl<T: Float> Fft<T>
where
    Complex<T>: Pod,
{
    /// Plans `batch` transforms, one after another in memory, over one to three `axes`, of which the
    /// last is contiguous. This can take a second, since rocFFT compiles kernels: keep the plan.
    ///
    /// # Errors
    ///
    /// If an axis is empty, or the library is missing or refuses the size. Planning cannot be part of
    /// a capture, and waits for those of other threads.
    #[track_caller]
    #[doc(alias = "hipfftMakePlanMany64")]
    pub fn new(stream: &Stream, axes: &[usize], batch: usize) -> Result<Self> {
        let shape = Shape::new(axes, batch)?;
        let plan = Plan::new::<T>(stream, Kind::Complex, &shape)?;
        Ok(Self { shape, plan, float: PhantomData })
    }

    /// The points of one transform: what forward and then inverse multiplies by.
    pub fn points(&self) -> usize {
        self.shape.points()
    }

    /// The elements of the whole batch.
    pub fn data_len(&self) -> usize {
        self.shape.len
    }

    /// Queues the transform with the exponent `-2πi jk/n`, in place.
    ///
    /// # Errors
    ///
    /// If `data` does not have the plan's shape, or belongs to another device.
    #[track_caller]
    #[doc(alias("hipfftExecC2C", "hipfftExecZ2Z"))]
    pub fn forward<const D: usize>(&self, data: &mut DeviceArray<Complex<T>, D>) -> Result<()>
    where
        DeviceArray<Complex<T>, D>: Array<Complex<T>>,
    {
        self.shape.check("data", data.layout())?;
        self.plan.in_place::<T, _, D>(Direction::Forward, data)
    }

    /// [`forward`](Self::forward) with the exponent `+2πi jk/n`.
    #[track_caller]
    pub fn inverse<const D: usize>(&self, data: &mut DeviceArray<Complex<T>, D>) -> Result<()>
    where
        DeviceArray<Complex<T>, D>: Array<Complex<T>>,
    {
        self.shape.check("data", data.layout())?;
        self.plan.in_place::<T, _, D>(Direction::Inverse, data)
    }

    /// [`forward`](Self::forward) into another array of the same stream. `input` may be overwritten.
    #[track_caller]
    pub fn forward_into<const D: usize>(
        &self,
        input: &mut DeviceArray<Complex<T>, D>,
        output: &mut DeviceArray<Complex<T>, D>,
    ) -> Result<()>
    where
        DeviceArray<Complex<T>, D>: Array<Complex<T>>,
    {
        self.apart(Direction::Forward, input, output)
    }

    /// [`inverse`](Self::inverse) into another array of the same stream. `input` may be overwritten.
    #[track_caller]
    pub fn inverse_into<const D: usize>(
        &self,
        input: &mut DeviceArray<Complex<T>, D>,
        output: &mut DeviceArray<Complex<T>, D>,
    ) -> Result<()>
    where
        DeviceArray<Complex<T>, D>: Array<Complex<T>>,
    {
        self.apart(Direction::Inverse, input, output)
    }

    #[track_caller]
    fn apart<const D: usize>(
        &self,
        direction: Direction,
        input: &mut DeviceArray<Complex<T>, D>,
        output: &mut DeviceArray<Complex<T>, D>,
    ) -> Result<()>
    where
        DeviceArray<Complex<T>, D>: Array<Complex<T>>,
    {
        self.shape.check("input", input.layout())?;
        self.shape.check("output", output.layout())?;
        if !self.plan.is_identity() {
            return self.plan.apart::<T, _, _, D, D>(direction, input, output);
        }
        let copy =
            self.plan.through_copy::<T, _>(direction, &*input.rows_mut()?, output.stream())?;
        scatter(&copy, &mut *output.rows_mut()?)
    }
}

impl<T> fmt::Debug for Fft<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple(std::any::type_name::<Self>()).field(&self.shape).finish()
    }
}
