use fastrand::Rng;
use hip_blas::{Complex, Element, Operand, Transpose};
use hip_rt::half::{bf16, f16};
use hip_rt::{Buffer, DeviceMatrix, Stream, View, ViewMut};

pub type Wide = Complex<f64>;
pub const NAN: Wide = Wide::new(f64::NAN, f64::NAN);

pub trait Value: Element {
    const EPSILON: f64;
    fn narrow(wide: Wide) -> Self;
    fn wide(self) -> Wide;
}

macro_rules! values {
    ($($type:ty: $epsilon:expr, $narrow:expr, $wide:expr;)*) => {$(
        impl Value for $type {
            const EPSILON: f64 = $epsilon;
            fn narrow(wide: Wide) -> Self {
                let narrow: fn(Wide) -> Self = $narrow;
                narrow(wide)
            }
            fn wide(self) -> Wide {
                let wide: fn(Self) -> Wide = $wide;
                wide(self)
            }
        }
    )*};
}

values! {
    f16: 1e-3, |z| f16::from_f64(z.re), |x| x.to_f64().into();
    bf16: 8e-3, |z| bf16::from_f64(z.re), |x| x.to_f64().into();
    f32: 1.2e-7, |z| z.re as f32, |x| f64::from(x).into();
    f64: 2.3e-16, |z| z.re, Wide::from;
    Complex<f32>: 1.2e-7, |z| Complex::new(z.re as f32, z.im as f32), |z| Wide::new(z.re.into(), z.im.into());
    Wide: 2.3e-16, |z| z, |z| z;
}

pub fn random<T: Value>(rng: &mut Rng) -> T {
    T::narrow(Wide::new(rng.f64() * 2.0 - 1.0, rng.f64() * 2.0 - 1.0))
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    Plain,
    T,
    H,
}

impl Op {
    pub const ALL: [Self; 3] = [Self::Plain, Self::T, Self::H];

    pub fn of<T: Element>(self, matrix: &DeviceMatrix<T>) -> Operand<'_, T> {
        match self {
            Self::Plain => matrix.into(),
            Self::T => matrix.t(),
            Self::H => matrix.h(),
        }
    }

    /// The shape to store, for a factor of this shape.
    pub fn stored(self, rows: usize, cols: usize) -> [usize; 2] {
        if self == Self::Plain { [rows, cols] } else { [cols, rows] }
    }
}

/// A matrix on both sides. It starts at an odd place, and has NaNs round it and between its rows.
pub struct Pair<T: Value> {
    shape: [usize; 2],
    pitch: usize,
    start: usize,
    host: Vec<T>,
    device: Buffer<T>,
}

impl<T: Value> Pair<T> {
    pub fn new(
        stream: &Stream,
        rng: &mut Rng,
        shape @ [rows, cols]: [usize; 2],
        mut value: impl FnMut(&mut Rng, usize, usize) -> T,
    ) -> Self {
        let (pitch, start) = (cols + rng.usize(..4), rng.usize(..3));
        let mut host = vec![T::narrow(NAN); start + rows * pitch + 2];
        for (row, col) in places(shape) {
            host[start + row * pitch + col] = value(rng, row, col);
        }
        Self { shape, pitch, start, device: stream.upload(&host).unwrap(), host }
    }

    pub fn random(stream: &Stream, rng: &mut Rng, shape: [usize; 2]) -> Self {
        Self::new(stream, rng, shape, |rng, _, _| random(rng))
    }

    pub fn view(&self) -> View<'_, T, 2> {
        let rest = self.device.slice(self.start..).unwrap();
        rest.pitched(self.shape[0], self.shape[1], self.pitch).unwrap()
    }

    pub fn view_mut(&mut self) -> ViewMut<'_, T, 2> {
        let rest = self.device.slice_mut(self.start..).unwrap();
        rest.into_pitched(self.shape[0], self.shape[1], self.pitch).unwrap()
    }

    /// An element of the matrix as it was made.
    pub fn at(&self, op: Op, row: usize, col: usize) -> Wide {
        match op {
            Op::Plain => self.host[self.start + row * self.pitch + col].wide(),
            Op::T => self.at(Op::Plain, col, row),
            Op::H => self.at(Op::Plain, col, row).conj(),
        }
    }

    /// The matrix as it is now, row by row, once nothing outside it is found changed.
    pub fn result(&self) -> Vec<Wide> {
        let mut all = self.device.to_vec().unwrap();
        let take = |(row, col)| {
            std::mem::replace(&mut all[self.start + row * self.pitch + col], T::narrow(NAN)).wide()
        };
        let matrix = places(self.shape).map(take).collect();
        assert!(all.iter().all(|rest| rest.wide().is_nan()), "a write outside the view");
        matrix
    }
}

pub fn places([rows, cols]: [usize; 2]) -> impl Iterator<Item = (usize, usize)> {
    (0..rows).flat_map(move |row| (0..cols).map(move |col| (row, col)))
}

/// Allows the rounding of a sum of `terms` in `S` and one more to `C`. Sums in fewer bits, such as
/// TF32's or f16's, miss this by far.
#[track_caller]
pub fn assert_close<S: Value, C: Value>(found: Wide, expected: Wide, terms: usize, case: &str) {
    let allowed = 8.0 * S::EPSILON * (terms + 2) as f64 + C::EPSILON * expected.norm();
    assert!((found - expected).norm() <= allowed, "{case}: {found} for {expected}");
}
