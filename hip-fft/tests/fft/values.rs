use std::f64::consts::TAU;

use fastrand::Rng;
use hip_fft::{Complex, Fft, Float, RealFft};
use hip_rt::{Buffer, Pod, Stream, ViewMut};

use crate::stream;

type Wide = Complex<f64>;

const SHAPES: [(&[usize], usize); 14] = [
    (&[8], 0),
    (&[1], 3),
    (&[2], 1),
    (&[7], 3),
    (&[131], 2),
    (&[1, 6], 2),
    (&[5, 1], 2),
    (&[16, 16], 1),
    (&[6, 9], 3),
    (&[1, 1, 1], 1),
    (&[3, 1, 4], 2),
    (&[3, 4, 1], 1),
    (&[4, 5, 6], 2),
    (&[2, 3, 5], 1),
];

trait Real: Float + Into<f64> {
    const EPSILON: f64;
    fn narrow(value: f64) -> Self;
}

impl Real for f32 {
    const EPSILON: f64 = f32::EPSILON as f64;
    fn narrow(value: f64) -> Self {
        value as f32
    }
}

impl Real for f64 {
    const EPSILON: f64 = f64::EPSILON;
    fn narrow(value: f64) -> Self {
        value
    }
}

/// The sums of the definition, along each axis in turn.
fn dft(values: &[Wide], axes: &[usize], sign: f64) -> Vec<Wide> {
    let (mut values, mut step) = (values.to_vec(), 1);
    for &n in axes.iter().rev() {
        let sum = |at: usize| {
            let k = at / step % n;
            let turn = |j: usize| Wide::cis(sign * TAU * (j * k % n) as f64 / n as f64);
            (0..n).map(|j| values[at - k * step + j * step] * turn(j)).sum()
        };
        values = (0..values.len()).map(sum).collect();
        step *= n;
    }
    values
}

/// Rows of `cols` within a larger buffer of NaNs: at its start, or shifted, or with gaps too.
struct Placed<E: Pod> {
    buffer: Buffer<E>,
    place: [usize; 4],
}

impl<E: Pod> Placed<E> {
    fn new(stream: &Stream, values: &[E], cols: usize, [start, gap]: [usize; 2]) -> Self {
        let (rows, pitch) = (values.len() / cols, cols + gap);
        let buffer = stream.upload(&vec![Self::nan(); start + rows * pitch + 1]).unwrap();
        let mut placed = Self { buffer, place: [start, rows, cols, pitch] };
        placed.view().copy_from_host(values).unwrap();
        placed
    }

    fn nan() -> E {
        hip_rt::bytemuck::pod_read_unaligned(&[0xff; 16][..size_of::<E>()])
    }

    fn view(&mut self) -> ViewMut<'_, E, 2> {
        let [start, rows, cols, pitch] = self.place;
        self.buffer.slice_mut(start..).unwrap().into_pitched(rows, cols, pitch).unwrap()
    }

    /// The rows, once nothing round them is found changed.
    fn result(mut self) -> Vec<E> {
        let values = self.view().to_vec().unwrap();
        self.view().fill(Self::nan()).unwrap();
        let all = self.buffer.cast::<u8>().unwrap().to_vec().unwrap();
        assert!(all.iter().all(|&byte| byte == 0xff), "a write outside the view");
        values
    }
}

const PLACES: [[usize; 2]; 3] = [[0, 0], [1, 0], [2, 3]];

fn narrow<T: Real>(values: &[Wide]) -> Vec<Complex<T>> {
    values.iter().map(|z| Complex::new(T::narrow(z.re), T::narrow(z.im))).collect()
}

#[track_caller]
fn assert_close<T: Real>(found: &[Complex<T>], expected: &[Wide], case: &str) {
    assert_eq!(found.len(), expected.len());
    let allowed = 30.0 * T::EPSILON * expected.iter().map(|z| z.norm()).fold(0.0, f64::max);
    for (at, (found, expected)) in found.iter().zip(expected).enumerate() {
        let found = Wide::new(found.re.into(), found.im.into());
        assert!((found - expected).norm() <= allowed, "{case}, at {at}: {found} for {expected}");
    }
}

fn complex<T: Real>()
where
    Complex<T>: Pod,
{
    let (stream, mut rng) = (stream(), Rng::with_seed(1));
    for (axes, batch) in SHAPES {
        let (plan, cols) = (Fft::<T>::new(&stream, axes, batch).unwrap(), axes[axes.len() - 1]);
        let random = |_| Wide::new(rng.f32().into(), rng.f32().into()) - 0.5;
        let values: Vec<_> = (0..plan.data_len()).map(random).collect();
        let [forward, inverse] = [-1.0, 1.0].map(|sign| dft(&values, axes, sign));
        for (index, place) in PLACES.into_iter().enumerate() {
            let case = format!("{batch} of {axes:?} at {place:?}");
            let mut arrays = [(); 4].map(|()| Placed::new(&stream, &narrow(&values), cols, place));
            let [mut a, mut b] = [(); 2].map(|()| {
                Placed::new(&stream, &vec![Placed::nan(); values.len()], cols, PLACES[2 - index])
            });
            plan.forward(&mut arrays[0].view()).unwrap();
            plan.inverse(&mut arrays[1].view()).unwrap();
            plan.forward_into(&mut arrays[2].view(), &mut a.view()).unwrap();
            plan.inverse_into(&mut arrays[3].view(), &mut b.view()).unwrap();
            let [first, second, ..] = arrays.map(Placed::result);
            assert_close(&first, &forward, &case);
            assert_close(&second, &inverse, &case);
            assert_close(&a.result(), &forward, &case);
            assert_close(&b.result(), &inverse, &case);
        }
    }
}

#[test]
fn complex_transforms() {
    complex::<f32>();
    complex::<f64>();
}

fn real<T: Real>()
where
    Complex<T>: Pod,
{
    let (stream, mut rng) = (stream(), Rng::with_seed(2));
    for (axes, batch) in SHAPES {
        let (plan, n) = (RealFft::<T>::new(&stream, axes, batch).unwrap(), axes[axes.len() - 1]);
        let values: Vec<_> = (0..plan.signal_len()).map(|_| f64::from(rng.f32()) - 0.5).collect();
        let wide: Vec<_> = values.iter().map(Wide::from).collect();
        let whole = dft(&wide, axes, -1.0);
        let half: Vec<_> = whole.chunks(n).flat_map(|row| &row[..n / 2 + 1]).copied().collect();
        assert_eq!(half.len(), plan.spectrum_len());
        let reals: Vec<_> = values.into_iter().map(T::narrow).collect();
        for place in PLACES {
            let case = format!("{batch} of {axes:?} at {place:?}");
            let mut signal = Placed::new(&stream, &reals, n, place);
            let mut spectrum =
                Placed::new(&stream, &vec![Placed::nan(); half.len()], n / 2 + 1, place);
            plan.forward(&mut signal.view(), &mut spectrum.view()).unwrap();
            assert_close(&spectrum.view().to_vec().unwrap(), &half, &case);

            signal.view().fill(Placed::nan()).unwrap();
            plan.inverse(&mut spectrum.view(), &mut signal.view()).unwrap();
            spectrum.result();
            let back = signal.result().into_iter().map(|re| Complex::new(re, T::narrow(0.0)));
            let scaled: Vec<_> = wide.iter().map(|z| z * plan.points() as f64).collect();
            assert_close(&back.collect::<Vec<_>>(), &scaled, &case);
        }
    }
}

#[test]
fn real_transforms() {
    real::<f32>();
    real::<f64>();
}

/// `np.fft.rfft2(np.arange(6).reshape(2, 3) ** 2)`, which pins the layout and the sign.
#[test]
fn the_layout_is_numpys() {
    let stream = stream();
    let plan = RealFft::<f64>::new(&stream, &[2, 3], 1).unwrap();
    let mut signal = stream.upload(&[0.0, 1.0, 4.0, 9.0, 16.0, 25.0]).unwrap();
    let mut spectrum = stream.zeros_2d(2, 2).unwrap();
    plan.forward(&mut signal, &mut spectrum).unwrap();
    let numpy = [(55.0, 0.0), (-14.0, 10.392304845413264), (-45.0, 0.0), (9.0, -5.196152422706631)];
    assert_close(&spectrum.to_vec().unwrap(), &numpy.map(|(re, im)| Wide::new(re, im)), "rfft2");
}
