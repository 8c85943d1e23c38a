//! What the families of the section share: the choice of cases, inputs, floors and PyTorch.

use anyhow::{Context, Result, ensure};
use hip_kernels::{Summable, fill_uniform};
use hip_rt::half::{bf16, f16};
use hip_rt::{Buffer, DeviceSlice, Pod, Stream};

use crate::report::{Case, Times};
use crate::shapes::{Shape, Type};
use crate::{Bench, Options, Peer, streaming};

/// torch.compile takes seconds for each shape, so of the built-in widths it gets only these.
const COMPILED_WIDTHS: [usize; 8] = [3, 8, 33, 257, 1000, 10_000, 1_000_000, 100_000_000];

pub struct Trials<'a> {
    pub stream: Stream,
    bench: &'a mut Bench,
    options: &'a Options,
    widths: &'a [usize],
    us_per_byte: f64,
    recorded: usize,
}

impl<'a> Trials<'a> {
    pub fn new(bench: &'a mut Bench, options: &'a Options, widths: &'a [usize]) -> Result<Self> {
        let us_per_byte = streaming::read_us(&bench.stream, bench.bytes)? / bench.bytes as f64;
        Ok(Self { stream: bench.stream.clone(), bench, options, widths, us_per_byte, recorded: 0 })
    }

    pub fn has(&self, peer: Peer) -> bool {
        self.options.peers.contains(&peer)
    }

    /// A shape of the array size for each width, or none if `--cases` leaves this work out. Of the
    /// built-in widths, types other than `f32` get every sixth.
    pub fn sweep<T: Element>(&self, work: &str) -> Vec<Shape> {
        let step = if T::TYPE == Type::F32 || !self.options.widths.is_empty() { 1 } else { 6 };
        self.shapes::<T>(work, self.widths.iter().copied().step_by(step))
    }

    /// The same for widths of the work's own choice.
    pub fn shapes<T: Element>(
        &self,
        work: &str,
        widths: impl IntoIterator<Item = usize>,
    ) -> Vec<Shape> {
        let chosen = |shape: &Shape| {
            let (name, cases) = (name(work, shape), &self.options.cases);
            cases.is_empty() || cases.iter().any(|case| name.starts_with(case))
        };
        let shape =
            |cols| Shape::filling(self.bench.bytes, T::TYPE, cols, work.starts_with("column"));
        Vec::from_iter(
            widths.into_iter().map(shape).filter(|shape| shape.rows > 0 && chosen(shape)),
        )
    }

    /// The elements of a dense matrix, from `fill_uniform`.
    pub fn random<T: Element>(&self, shape: Shape, seed: u64) -> Result<Buffer<T>> {
        let mut values = self.stream.zeros(shape.rows * shape.cols)?;
        fill_uniform(&mut values, seed)?;
        Ok(values)
    }

    /// Reports a case that has to read and write so many `bytes`, with PyTorch's times added.
    pub fn record(&mut self, work: &str, shape: Shape, bytes: usize, mut us: Times) -> Result<()> {
        let name = name(work, &shape);
        let compiles = !self.options.widths.is_empty()
            || (shape.element == Type::F32 && COMPILED_WIDTHS.contains(&shape.cols));
        for (peer, label, compiled) in
            [(Peer::Pytorch, "PyTorch", false), (Peer::Compiled, "torch.compile", true)]
        {
            let wanted = self.has(peer) && (compiles || !compiled);
            if let (Some(torch), true) = (&mut self.bench.torch, wanted) {
                let time = torch.time("algorithm", &(work, shape, compiled));
                let time = time.with_context(|| format!("{name} by {label}"))?;
                us.extend((!time.is_nan()).then_some((label, time)));
            }
        }
        self.recorded += 1;
        self.bench.report.add(Case {
            work: Some(format!("{work} {}", shape.element)),
            shape: Some(shape),
            bytes: Some(bytes),
            floor_us: Some(bytes as f64 * self.us_per_byte),
            ..Case::new(name, us)
        })
    }

    pub fn finish(&self) -> Result<()> {
        ensure!(self.recorded > 0, "no case of `algorithms` fits --cases and --widths");
        Ok(())
    }
}

fn name(work: &str, shape: &Shape) -> String {
    format!("{work} {} {} x {}", shape.element, shape.rows, shape.cols)
}

/// The places at which a result of `len` elements is checked: both ends, and some between.
pub fn samples(len: usize) -> impl Iterator<Item = usize> {
    let mut rng = fastrand::Rng::with_seed(len as u64);
    (0..30).map(move |_| rng.usize(..len)).chain([0, len - 1])
}

pub fn value_at<T: Number>(values: &DeviceSlice<T>, index: usize) -> Result<f64> {
    Ok(values.slice(index..=index)?.to_vec()?[0].to_f64())
}

pub trait Number: Pod {
    fn to_f64(self) -> f64;
}

impl Number for i64 {
    fn to_f64(self) -> f64 {
        self as f64
    }
}

/// A type that has cases.
pub trait Element: Number + Summable<Sum: Number> {
    const TYPE: Type;
}

macro_rules! elements {
    ($($element:ty: $name:ident),*) => {$(
        impl Number for $element {
            fn to_f64(self) -> f64 {
                self.into()
            }
        }

        impl Element for $element {
            const TYPE: Type = Type::$name;
        }
    )*};
}

elements!(f32: F32, f64: F64, i32: I32, f16: F16, bf16: Bf16);
