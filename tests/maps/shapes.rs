//! Every kind of operand, on views of any shape and alignment.

use fastrand::Rng;
use hip_kernels::arithmetic::{self, add, subtract, subtract_in_place};
use hip_kernels::{Broadcast, Operand, cast};
use hip_rt::half::f16;
use hip_rt::{Buffer, Cause, Result, Stream};

use crate::number::{Number, assert_same};
use crate::stream;

/// A buffer in which element (r, c) is at `start + r * steps[0] + c * steps[1]`.
struct Placed<T> {
    host: Vec<T>,
    buffer: Buffer<T>,
    start: usize,
    steps: [usize; 2],
}

impl<T: Number> Placed<T> {
    fn new(stream: &Stream, rng: &mut Rng, shape: [usize; 2], steps: [usize; 2]) -> Result<Self> {
        let start = if rng.bool() { 0 } else { rng.usize(..70) };
        let len = start + shape[0] * steps[0] + shape[1] * steps[1] + 9;
        let samples = Vec::from_iter((0..128).map(|value| T::of(value.into())));
        let host = Vec::from_iter((0..len).map(|_| samples[rng.usize(..128)]));
        Ok(Self { buffer: stream.upload(&host)?, host, start, steps })
    }

    fn index(&self, row: usize, col: usize) -> usize {
        self.start + row * self.steps[0] + col * self.steps[1]
    }
}

#[derive(Clone, Copy, Debug)]
enum Kind {
    Matrix { pitch: usize },
    EachRow,
    EachColumn,
    EachElement,
    Host,
}

fn pitch(rng: &mut Rng, cols: usize) -> usize {
    cols + [0, 0, rng.usize(1..9), rng.usize(1..200)][rng.usize(..4)]
}

impl Kind {
    fn any(rng: &mut Rng, cols: usize) -> Self {
        let matrix = Self::Matrix { pitch: pitch(rng, cols) };
        [matrix, matrix, Self::EachRow, Self::EachColumn, Self::EachElement, Self::Host]
            [rng.usize(..6)]
    }

    fn steps(self) -> [usize; 2] {
        match self {
            Self::Matrix { pitch } => [pitch, 1],
            Self::EachRow => [0, 1],
            Self::EachColumn => [1, 0],
            Self::EachElement | Self::Host => [0, 0],
        }
    }

    fn lend<T: Number>(
        self,
        placed: &Placed<T>,
        [rows, cols]: [usize; 2],
        to: impl FnOnce(Operand<'_, T>) -> Result<()>,
    ) -> Result<()> {
        let all = placed.buffer.slice(placed.start..)?;
        match self {
            Self::Matrix { pitch } => to((&all.pitched(rows, cols, pitch)?).into()),
            Self::EachRow => to(all.slice(..cols)?.each_row()),
            Self::EachColumn => to(all.slice(..rows)?.each_column()),
            Self::EachElement => to(all.slice(..1)?.each_element()),
            Self::Host => to(Operand::value(placed.host[placed.start])),
        }
    }
}

/// Subtracts into `T`, in place too, and casts the first operand to `U`.
fn any_layout<T: Number + arithmetic::Number + hip_kernels::CastTo<U>, U: Number>() -> Result<()> {
    let (stream, rng) = (stream()?, &mut Rng::with_seed(size_of::<T>() as u64));
    for _ in 0..250 {
        let cols = 5000_f64.powf(rng.f64().powi(2)) as usize - usize::from(rng.u8(..40) == 0);
        let rows = (3.0 + 3000.0 / (cols + 5) as f64).powf(rng.f64()) as usize;
        let shape @ [rows, _] = [rows - usize::from(rng.u8(..40) == 0), cols];
        let (kinds, pitch) = ([(); 2].map(|()| Kind::any(rng, cols)), pitch(rng, cols));
        let a = Placed::<T>::new(&stream, rng, shape, kinds[0].steps())?;
        let b = Placed::<T>::new(&stream, rng, shape, kinds[1].steps())?;
        let mut out = Placed::<T>::new(&stream, rng, shape, [pitch, 1])?;
        let mut other = Placed::<U>::new(&stream, rng, shape, [pitch, 1])?;
        let starts = [a.start, b.start, out.start, other.start];

        let mut view = out.buffer.slice_mut(out.start..)?;
        let mut view = view.pitched_mut(rows, cols, pitch)?;
        kinds[0].lend(&a, shape, |x| kinds[1].lend(&b, shape, |y| subtract(x, y, &mut view)))?;
        kinds[1].lend(&b, shape, |y| subtract_in_place(&mut view, y))?;
        let mut view = other.buffer.slice_mut(other.start..)?;
        kinds[0].lend(&a, shape, |x| cast(x, &mut *view.pitched_mut(rows, cols, pitch)?))?;

        for (row, col) in (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col))) {
            let [x, y] = [&a, &b].map(|it| it.host[it.index(row, col)].to_f64());
            let (i, j) = (out.index(row, col), other.index(row, col));
            (out.host[i], other.host[j]) = (T::of(x - y - y), U::of(x));
        }
        let case = |_| format!("{kinds:?} into {rows} x {cols} of pitch {pitch}, from {starts:?}");
        assert_same(&out.buffer.to_vec()?, &out.host, case);
        assert_same(&other.buffer.to_vec()?, &other.host, case);
    }
    Ok(())
}

#[test]
fn elements_of_two_bytes() -> Result<()> {
    any_layout::<f16, f32>()
}

#[test]
fn elements_of_four_bytes() -> Result<()> {
    any_layout::<f32, f16>()
}

#[test]
fn elements_of_eight_bytes() -> Result<()> {
    any_layout::<i64, i32>()
}

#[test]
fn a_row_too_long_for_the_cache_is_repeated_in_strips() -> Result<()> {
    let (stream, (rows, cols)) = (stream()?, (3, 300_001));
    let row = stream.upload(&Vec::from_iter(0..cols as i64))?;
    let mut all = stream.upload(&Vec::from_iter((0..=rows * cols).map(|i| i as i64)))?;
    subtract_in_place(&mut *all.slice_mut(1..)?.matrix_mut(rows, cols)?, row.each_row())?;
    let expected = [0].into_iter().chain((0..rows * cols).map(|i| (1 + i / cols * cols) as i64));
    assert!(all.to_vec()?.into_iter().eq(expected));
    Ok(())
}

#[test]
fn an_operand_that_does_not_fit_is_named() -> Result<()> {
    let (stream, other) = (stream()?, stream()?);
    let (mut out, tall) = (stream.zeros_2d::<f32>(2, 3)?, stream.zeros_2d(3, 2)?);
    let (two, six) = (stream.upload(&[1.0; 2])?, stream.upload(&[1.0; 6])?);
    for wrong in
        [(&tall).into(), (&six).into(), two.each_row(), six.each_column(), two.each_element()]
    {
        let error = add(1.0, wrong, &mut out).unwrap_err();
        assert!(matches!(error.cause(), Cause::Shape(_)), "{error}");
        assert!(error.to_string().contains("`b`"), "{error}");
        assert_eq!(error.location().file(), file!());
    }
    let error = add(other.zeros(1)?.each_element(), 1.0, &mut out).unwrap_err();
    assert!(matches!(error.cause(), Cause::WrongStream), "{error}");
    assert_eq!(error.argument(), Some("a"));
    assert_eq!(out.to_vec()?, [0.0; 6]);
    Ok(())
}

#[test]
#[ignore = "takes 9 GB of a card's memory"]
fn more_than_2_to_the_32_elements() -> Result<()> {
    let (stream, (rows, cols)) = (stream()?, (70_001, 61_999));
    let mut all = stream.zeros::<f16>(rows * cols)?;
    let numbers = |len| Vec::from_iter((0..len).map(|i| f16::of((i % 1000) as f64)));
    let (down, along) = (stream.upload(&numbers(rows))?, stream.upload(&numbers(cols))?);
    subtract(down.each_column(), along.each_row(), &mut *all.matrix_mut(rows, cols)?)?;
    subtract_in_place(&mut all, f16::ONE)?;
    for row in [0, (1 << 32) / cols, rows - 1] {
        let expected = (0..cols).map(|col| (row % 1000) as f64 - (col % 1000) as f64 - 1.0);
        let got = all.slice(row * cols..(row + 1) * cols)?.to_vec()?;
        assert_same(&got, &Vec::from_iter(expected.map(f16::of)), |_| format!("row {row}"));
    }
    Ok(())
}
