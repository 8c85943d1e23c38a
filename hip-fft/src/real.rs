use std::fmt;
use std::marker::PhantomData;

use hip_rt::{DeviceArray, Pod, Result, Stream};
use num_complex::Complex;

use crate::array::{Array, Float, Layout, gather, scatter};
use crate::plan::{Direction, Kind, Plan};
use crate::shape::Shape;

/// A plan for transforms of real numbers, as NumPy's `rfftn` and `irfftn` but with no scaling either
/// way. Of a last axis of `n` points, the spectrum keeps `n / 2 + 1`.
///
/// It is shared and dropped as an [`Fft`](crate::Fft) is. The crate's page has an example.
pub struct RealFft<T> {
    signal: Shape,
    spectrum: Shape,
    method: Method,
    float: PhantomData<T>,
}

enum Method {
    Real {
        forward: Plan,
        inverse: Plan,
    },
    /// A last axis of one point, which leaves a complex transform over the others; or no batch.
    Widened(Plan),
}

impl<T: Float> RealFft<T>
where
    Complex<T>: Pod,
{
    /// As [`Fft::new`](crate::Fft::new), where `axes` are those of the real signal.
    #[track_caller]
    pub fn new(stream: &Stream, axes: &[usize], batch: usize) -> Result<Self> {
        let signal = Shape::new(axes, batch)?;
        let method = if signal.last() == 1 || batch == 0 {
            Method::Widened(Plan::new::<T>(stream, Kind::Complex, &signal)?)
        } else {
            Method::Real {
                forward: Plan::new::<T>(stream, Kind::RealToComplex, &signal)?,
                inverse: Plan::new::<T>(stream, Kind::ComplexToReal, &signal)?,
            }
        };
        Ok(Self { spectrum: signal.halved(), signal, method, float: PhantomData })
    }

    /// The real points of one transform: what forward and then inverse multiplies by.
    pub fn points(&self) -> usize {
        self.signal.points()
    }

    /// The real numbers of the whole batch.
    pub fn signal_len(&self) -> usize {
        self.signal.len
    }

    /// The complex numbers of the whole batch.
    pub fn spectrum_len(&self) -> usize {
        self.spectrum.len
    }

    /// Queues the transform with the exponent `-2πi jk/n`. `signal` may be overwritten.
    ///
    /// # Errors
    ///
    /// If an array does not have the plan's shape, the two belong to different streams, or they
    /// belong to another device.
    #[track_caller]
    #[doc(alias("hipfftExecR2C", "hipfftExecD2Z"))]
    pub fn forward<const D: usize, const E: usize>(
        &self,
        signal: &mut DeviceArray<T, D>,
        spectrum: &mut DeviceArray<Complex<T>, E>,
    ) -> Result<()>
    where
        DeviceArray<T, D>: Array<T>,
        DeviceArray<Complex<T>, E>: Array<Complex<T>>,
    {
        self.check(signal.layout(), spectrum.layout())?;
        let plan = match &self.method {
            Method::Widened(plan) => plan,
            Method::Real { forward, .. } => {
                return forward.apart::<T, _, _, D, E>(Direction::Forward, signal, spectrum);
            }
        };
        let (stream, len) = (spectrum.stream(), self.signal.len);
        let (reals, mut wide) = (gather(&*signal.rows_mut()?, stream)?, stream.zeros(len)?);
        scatter(&reals, &mut *wide.cast_mut::<T>()?.pitched_mut(len, 1, 2)?)?;
        plan.in_place::<T, Complex<T>, 1>(Direction::Forward, &mut wide)?;
        scatter(&wide, &mut *spectrum.rows_mut()?)
    }

    /// Queues the transform with the exponent `+2πi jk/n`. `spectrum` may be overwritten.
    ///
    /// It must be the spectrum of some real signal. Where it lacks that symmetry, as with an
    /// imaginary part at frequency 0, the values differ between platforms.
    ///
    /// # Errors
    ///
    /// As [`forward`](Self::forward).
    #[track_caller]
    #[doc(alias("hipfftExecC2R", "hipfftExecZ2D"))]
    pub fn inverse<const D: usize, const E: usize>(
        &self,
        spectrum: &mut DeviceArray<Complex<T>, E>,
        signal: &mut DeviceArray<T, D>,
    ) -> Result<()>
    where
        DeviceArray<T, D>: Array<T>,
        DeviceArray<Complex<T>, E>: Array<Complex<T>>,
    {
        self.check(signal.layout(), spectrum.layout())?;
        let plan = match &self.method {
            Method::Widened(plan) => plan,
            Method::Real { inverse, .. } => {
                return inverse.apart::<T, _, _, E, D>(Direction::Inverse, spectrum, signal);
            }
        };
        let stream = signal.stream();
        let wide = plan.through_copy::<T, _>(Direction::Inverse, &*spectrum.rows_mut()?, stream)?;
        let reals = gather(&*wide.cast::<T>()?.pitched(self.signal.len, 1, 2)?, stream)?;
        scatter(&reals, &mut *signal.rows_mut()?)
    }

    fn check(&self, signal: [usize; 3], spectrum: [usize; 3]) -> Result<(), hip_rt::Cause> {
        self.signal.check("signal", signal)?;
        self.spectrum.check("spectrum", spectrum)
    }
}

impl<T> fmt::Debug for RealFft<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple(std::any::type_name::<Self>()).field(&self.signal).finish()
    }
}
