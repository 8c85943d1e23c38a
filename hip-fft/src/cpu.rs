//! The back end of the `cpu` platform, on `rustfft` and `realfft`, one axis at a time.

use std::path::Path;
use std::slice::from_raw_parts_mut;
use std::sync::Arc;

use hip_rt::{Cause, Device, Submission};
use num_complex::Complex;
use realfft::{ComplexToReal, RealFftPlanner, RealToComplex};
use rustfft::num_traits::Zero;
use rustfft::{FftNum, FftPlanner};

use crate::plan::{Direction, Kind, Run};
use crate::shape::Shape;

/// The longest axis. Its tables alone take gigabytes, and a failed allocation would abort.
const LONGEST: usize = 1 << 28;

pub fn library() -> Result<Option<&'static Path>, Cause> {
    Ok(None)
}

pub enum Plan {
    Single(Transform<f32>),
    Double(Transform<f64>),
}

impl Plan {
    pub fn new(_: Device, kind: Kind, double: bool, shape: &Shape) -> Result<Self, Cause> {
        if let Some(axis) = shape.axes.iter().find(|&&axis| axis > LONGEST) {
            return Err(Cause::Invalid(format!(
                "on cpu an axis has at most 2^28 points, not {axis}"
            )));
        }
        Ok(match double {
            false => Self::Single(Transform::new(kind, shape)),
            true => Self::Double(Transform::new(kind, shape)),
        })
    }

    pub fn work_bytes(&self) -> usize {
        0
    }

    /// # Safety
    ///
    /// The run's memory has the plan's size, and is this submission's to write.
    pub unsafe fn run(
        self: &Arc<Self>,
        submission: &Submission<'_>,
        run: Run,
        _: Option<*mut u8>,
    ) -> Result<(), Cause> {
        let plan = Arc::clone(self);
        // SAFETY: the caller's promise, and the closure runs in the stream's order.
        hip_vendor::on_host(submission, move || unsafe {
            match &*plan {
                Self::Single(transform) => transform.run(run),
                Self::Double(transform) => transform.run(run),
            }
        })
    }
}

pub struct Transform<T> {
    /// The shape of the complex side, and the length of the real side.
    shape: Shape,
    real_len: usize,
    last: LastAxis<T>,
    /// Forward and inverse, for each axis that is transformed as complex numbers.
    axes: Vec<[Arc<dyn rustfft::Fft<T>>; 2]>,
}

enum LastAxis<T> {
    Complex,
    FromReal(Arc<dyn RealToComplex<T>>),
    ToReal(Arc<dyn ComplexToReal<T>>),
}

impl<T: FftNum> Transform<T> {
    fn new(kind: Kind, shape: &Shape) -> Self {
        let (mut planner, mut real) = (FftPlanner::new(), RealFftPlanner::new());
        let last = match kind {
            Kind::Complex => LastAxis::Complex,
            Kind::RealToComplex => LastAxis::FromReal(real.plan_fft_forward(shape.last())),
            Kind::ComplexToReal => LastAxis::ToReal(real.plan_fft_inverse(shape.last())),
        };
        let complex = &shape.axes[..shape.axes.len() - usize::from(kind != Kind::Complex)];
        let both = |&len| [planner.plan_fft_forward(len), planner.plan_fft_inverse(len)];
        Self {
            axes: complex.iter().map(both).collect(),
            real_len: shape.len,
            shape: if kind == Kind::Complex { shape.clone() } else { shape.halved() },
            last,
        }
    }

    /// # Safety
    ///
    /// The run's memory has the plan's size, and nothing else uses it.
    unsafe fn run(&self, Run { direction, input, output }: Run) {
        let (len, width) = (self.shape.len, self.shape.last());
        // SAFETY: the caller's promise. Only a complex transform runs in place.
        let complex = |at: *mut std::ffi::c_void| unsafe { from_raw_parts_mut(at.cast(), len) };
        // SAFETY: as above.
        let real =
            |at: *mut std::ffi::c_void| unsafe { from_raw_parts_mut(at.cast(), self.real_len) };
        match &self.last {
            LastAxis::Complex => {
                if input != output {
                    complex(output).copy_from_slice(complex(input));
                }
                self.complex_axes(direction, complex(output));
            }
            LastAxis::FromReal(fft) => {
                let mut scratch = fft.make_scratch_vec();
                let rows = real(input).chunks_mut(fft.len()).zip(complex(output).chunks_mut(width));
                for (from, to) in rows {
                    fft.process_with_scratch(from, to, &mut scratch).expect("the lengths match");
                }
                self.complex_axes(direction, complex(output));
            }
            LastAxis::ToReal(fft) => {
                self.complex_axes(direction, complex(input));
                let mut scratch = fft.make_scratch_vec();
                let rows = complex(input).chunks_mut(width).zip(real(output).chunks_mut(fft.len()));
                for (from, to) in rows {
                    // NumPy ignores these parts. realfft reports them, even if they are rounding.
                    from[0].im = T::zero();
                    if fft.len() % 2 == 0 {
                        from[width - 1].im = T::zero();
                    }
                    fft.process_with_scratch(from, to, &mut scratch).expect("the lengths match");
                }
            }
        }
    }

    fn complex_axes(&self, direction: Direction, data: &mut [Complex<T>]) {
        for (axis, both) in self.axes.iter().enumerate() {
            let fft = &both[usize::from(direction == Direction::Inverse)];
            let step: usize = self.shape.axes[axis + 1..].iter().product();
            let mut scratch = vec![Complex::zero(); fft.get_inplace_scratch_len()];
            if step == 1 {
                fft.process_with_scratch(data, &mut scratch);
                continue;
            }
            let mut line = Vec::new();
            for block in data.chunks_mut(fft.len() * step) {
                for first in 0..step {
                    line.clear();
                    line.extend(block[first..].iter().step_by(step));
                    fft.process_with_scratch(&mut line, &mut scratch);
                    for (place, value) in block[first..].iter_mut().step_by(step).zip(&line) {
                        *place = *value;
                    }
                }
            }
        }
    }
}
