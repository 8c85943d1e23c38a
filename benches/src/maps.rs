//! The section `maps`. A case's floor is a pass that reads and writes in the same proportion.

use std::num::NonZeroUsize;

use anyhow::{Result, ensure};
use hip_kernels::arithmetic::{self, axpy, scale, subtract};
use hip_kernels::{Broadcast, CastTo, Normal, Operand, cast, fill, fill_normal, fill_uniform};
use hip_rt::half::{bf16, f16};
use hip_rt::{Buffer, DeviceSlice, Pod, Stream};

use crate::report::{Case, OURS, Times};
use crate::shapes::{Shape, Type};
use crate::timing::on_device;
use crate::{Bench, streaming};

mod kernels {
    hip_rt::include_kernels!("maps");
}

const WIDTHS: [usize; 8] = [3, 16, 61, 250, 1001, 10_000, 1_000_003, 25_000_000];

trait Element: arithmetic::Float + Normal + PartialEq + Into<f64> {
    const TYPE: Type;
    fn of(value: f64) -> Self;
}

macro_rules! elements {
    ($($element:ty: $name:ident, $of:expr;)*) => {$(
        impl Element for $element {
            const TYPE: Type = Type::$name;
            fn of(value: f64) -> Self {
                $of(value)
            }
        }
    )*};
}

elements! {
    f32: F32, |value| value as f32;
    f64: F64, |value| value;
    f16: F16, f16::from_f64;
    bf16: Bf16, bf16::from_f64;
}

/// The bytes read for each one written.
#[derive(Clone, Copy)]
enum Mix {
    None,
    Half,
    One,
    Two,
}

struct Maps<'a> {
    bench: &'a mut Bench,
    stream: Stream,
    /// For each `Mix`.
    us_per_byte: [f64; 4],
}

pub fn run(bench: &mut Bench, widths: &[NonZeroUsize]) -> Result<()> {
    let (stream, bytes) = (bench.stream.clone(), bench.bytes);
    let us_per_byte = [
        streaming::write_us(&stream, bytes)?,
        pass_us::<2>(&stream, bytes)? / 1.5,
        pass_us::<4>(&stream, bytes)? / 2.0,
        streaming::read_read_write_us(&stream, bytes)? / 3.0,
    ];
    let mut maps = Maps { bench, stream, us_per_byte: us_per_byte.map(|us| us / bytes as f64) };
    let given = Vec::from_iter(widths.iter().map(|width| width.get()));
    let widths = if given.is_empty() { &WIDTHS[..] } else { &given };
    maps.of_type::<f32>(widths)?;
    maps.of_type::<f64>(widths)?;
    maps.of_type::<f16>(widths)?;
    maps.of_type::<bf16>(widths)?;
    maps.cast::<f32, f16>()?;
    maps.cast::<f32, bf16>()?;
    maps.cast::<f64, f32>()?;
    maps.cast::<f16, f32>()?;
    maps.cast::<f32, f64>()?;
    maps.others()
}

fn pass_us<const WORDS: u32>(stream: &Stream, bytes: usize) -> Result<f64>
where
    (): kernels::pass::Instance<WORDS>,
{
    let (from, mut out) = (random::<i32>(stream, bytes / 4, 1)?, stream.zeros(bytes / 16)?);
    // SAFETY: whole buffers are aligned, and the declaration checks their lengths.
    on_device(stream, || Ok(unsafe { kernels::pass::<WORDS>(&from.cast()?, &mut out) }?))
}

fn random<T: hip_kernels::Summable>(stream: &Stream, len: usize, seed: u64) -> Result<Buffer<T>> {
    let mut values = stream.zeros(len)?;
    fill_uniform(&mut values, seed)?;
    Ok(values)
}

fn at<T: Element>(values: &DeviceSlice<T>, index: usize) -> Result<f64> {
    Ok(values.get(index)?.into())
}

/// Checks both ends of `len` results and some between, to within one rounding.
fn check<T: Element>(len: usize, pair: impl Fn(usize) -> Result<(T, f64)>) -> Result<()> {
    for index in [0, len / 7, len / 3, len / 2, len - 1] {
        let (got, expected) = pair(index)?;
        let around = [1.0 - 1e-7, 1.0, 1.0 + 1e-7].map(|factor| T::of(expected * factor).into());
        let (got, [a, b, c]): (f64, _) = (got.into(), around);
        let close = match size_of::<T>() {
            8 => (got - b).abs() <= f64::EPSILON * b.abs(),
            _ => (a.min(c)..=a.max(c)).contains(&got),
        };
        ensure!(close, "element {index} is {got}, not {expected}");
    }
    Ok(())
}

impl Maps<'_> {
    /// Times `queue`, which moves so many `bytes`. With a `shape`, PyTorch does the work too.
    fn time(
        &mut self,
        (work, detail): (String, &str),
        (bytes, mix): (usize, Mix),
        peer: Option<(&str, Shape)>,
        mut queue: impl FnMut() -> hip_rt::Result<()>,
    ) -> Result<()> {
        let mut us = Times::from([(OURS, on_device(&self.stream, || Ok(queue()?))?)]);
        let peer = peer.filter(|(_, shape)| shape.element == Type::F32);
        if let (Some(torch), Some((name, shape))) = (&mut self.bench.torch, peer) {
            us.insert("PyTorch", torch.time("algorithm", &(name, shape, false))?);
        }
        self.bench.report.add(Case {
            bytes: Some(bytes),
            floor_us: Some(bytes as f64 * self.us_per_byte[mix as usize]),
            work: Some(work.clone()),
            ..Case::new(format!("{work}{detail}"), us)
        })
    }

    fn of_type<T: Element>(&mut self, widths: &[usize]) -> Result<()> {
        let (stream, bytes, size) = (self.stream.clone(), self.bench.bytes, size_of::<T>());
        let (len, name) = (bytes / size, |work: &str| format!("{work} {}", T::TYPE));
        let (x, mut y) = (random::<T>(&stream, len + 1, 1)?, random::<T>(&stream, len + 2, 2)?);
        let (shape, factor) = (Shape::filling(bytes, T::TYPE, len, false), T::of(-1.0));
        let on_device = stream.upload(&[factor])?;
        for (detail, i, j) in [("", 0, 0), (", unaligned", 1, 2)] {
            let peer = |work| (i == 0).then_some((work, shape));
            let (x, mut y) = (x.slice(i..i + len)?, y.slice_mut(j..j + len)?);
            let before = y.to_buffer()?;
            scale(Operand::value(factor), &mut y)?;
            axpy(on_device.each_element(), &x, &mut y)?;
            check(len, |i| Ok((y.get(i)?, -at(&before, i)? - at(&x, i)?)))?;
            self.time((name("scale"), detail), (2 * bytes, Mix::One), peer("scale"), || {
                scale(Operand::value(factor), &mut y)
            })?;
            self.time((name("axpy"), detail), (3 * bytes, Mix::Two), peer("axpy"), || {
                axpy(on_device.each_element(), &x, &mut y)
            })?;
            self.time(
                (name("fill_normal"), detail),
                (bytes, Mix::None),
                peer("fill_normal"),
                || fill_normal(&mut y, 3),
            )?;
        }

        for &cols in widths.iter().filter(|&&cols| cols + 3 <= len) {
            let shape @ Shape { rows, .. } = Shape::filling(bytes, T::TYPE, cols, false);
            let (detail, moved) = (format!(" {rows} x {cols}"), 2 * rows * cols * size);
            let (row, column) = (random::<T>(&stream, cols, 3)?, random::<T>(&stream, rows, 4)?);
            let (matrix, mut out) =
                (x.pitched(rows, cols, cols)?, y.pitched_mut(rows, cols, cols)?);
            for (work, vector, operand) in [
                ("subtract a row", &row, row.each_row()),
                ("subtract a column", &column, column.each_column()),
            ] {
                let traffic = (moved + vector.len() * size, Mix::One);
                self.time((name(work), &detail), traffic, Some((work, shape)), || {
                    subtract(&matrix, operand, &mut out)
                })?;
                check(rows * cols, |i| {
                    let other =
                        at(vector, if work.ends_with("row") { i % cols } else { i / cols })?;
                    Ok((out.get(i / cols, i % cols)?, at(&x, i)? - other))
                })?;
            }

            // Gaps this small are read and written with their rows.
            let (pitch, rows) = (cols + 3, len / (cols + 3));
            let (detail, traffic) =
                (format!(" {rows} x {cols}"), (2 * rows * pitch * size, Mix::One));
            let mut view = y.pitched_mut(rows, cols, pitch)?;
            let before = view.to_buffer()?;
            scale(Operand::value(factor), &mut view)?;
            check(rows * cols, |i| {
                Ok((view.get(i / cols, i % cols)?, -before.get(i / cols, i % cols)?.into()))
            })?;
            self.time((name("scale with gaps"), &detail), traffic, None, || {
                scale(Operand::value(factor), &mut view)
            })?;
        }
        Ok(())
    }

    fn cast<T: Element + CastTo<U>, U: Element>(&mut self) -> Result<()> {
        let (from, to) = (size_of::<T>(), size_of::<U>());
        let len = self.bench.bytes / from.max(to);
        let (x, mut out) = (random::<T>(&self.stream, len + 1, 1)?, self.stream.zeros::<U>(len)?);
        let traffic = (len * (from + to), if from > to { Mix::Two } else { Mix::Half });
        let work = format!("cast to {}", U::TYPE);
        for (detail, start) in [("", 0), (", unaligned", 1)] {
            let x = x.slice(start..start + len)?;
            let shape = Shape::filling(len * from, T::TYPE, len, false);
            let peer = (start == 0 && U::TYPE == Type::F16).then_some((&*work, shape));
            let name = format!("cast {} to {}", T::TYPE, U::TYPE);
            self.time((name, detail), traffic, peer, || cast(&x, &mut out))?;
            check(len, |i| Ok((out.get(i)?, at(&x, i)?)))?;
        }
        Ok(())
    }

    fn others(&mut self) -> Result<()> {
        let (stream, bytes) = (self.stream.clone(), self.bench.bytes);
        let (len, scalars) = (bytes / 8, stream.upload(&[1.0, 4.0])?);
        let (mut x, p) = (stream.zeros::<f64>(len)?, random(&stream, len, 1)?);
        let (a, b) = (scalars.slice(..1)?, scalars.slice(1..)?);
        let step = |x: &mut DeviceSlice<f64>| {
            kernels::step::map_in_place(x, a.each_element(), b.each_element(), &p)
        };
        step(&mut x)?;
        check(len, |i| Ok((x.get(i)?, at(&p, i)? / 4.0)))?;
        self.time(("x += a / b * p, declared".into(), ""), (3 * bytes, Mix::Two), None, || {
            step(&mut x)
        })?;
        self.fill([1.5_f64, -2.5])?;
        self.fill([1.5_f32, -2.5, 3.5])
    }

    fn fill<T: Pod + PartialEq>(&mut self, value: T) -> Result<()> {
        let (size, len) = (size_of::<T>(), self.bench.bytes / size_of::<T>());
        let (name, mut out) = (format!("fill with {size} bytes"), self.stream.zeros(len)?);
        self.time((name, ""), (len * size, Mix::None), None, || fill(&mut out, value))?;
        ensure!(out.get(len / 3)? == value && out.get(len - 1)? == value, "the fill is wrong");
        Ok(())
    }
}
