//! The reductions other than plain sums, which have sections of their own.

use anyhow::{Result, ensure};
use hip_kernels as ours;
use hip_rt::half::f16;
use hip_rt::{DeviceMatrix, DeviceSlice, Launch};

use super::trials::Number;
use super::{Element, Trials, value_at};
use crate::Peer;
use crate::gemv::Gemv;
use crate::report::{OURS, Times};
use crate::segmented::{FORMS, Segmented};
use crate::shapes::{Shape, Type};
use crate::timing::on_device;
use kernels::{Summary, gap, summarize};

mod kernels {
    hip_rt::include_kernels!("reductions");
}

pub fn run(trials: &mut Trials) -> Result<()> {
    let gaps = |line: &Summary, _| line.gaps;
    time(trials, "row distance", Second::Matrix, gaps, |a, b, out: &mut DeviceSlice<f32>| {
        gap::row_sums(a, &b.matrix(a.rows(), a.cols())?, out)
    })?;
    time(trials, "column distance", Second::Matrix, gaps, |a, b, out: &mut DeviceSlice<f32>| {
        gap::column_sums(a, &b.matrix(a.rows(), a.cols())?, out)
    })?;
    of_one::<f32>(trials)?;
    products::<f32>(trials)?;
    of_one::<f64>(trials)?;
    products::<f64>(trials)?;
    of_one::<i32>(trials)?;
    of_one::<f16>(trials)?;
    products::<f16>(trials)
}

fn of_one<T: Element<Real: Number>>(trials: &mut Trials) -> Result<()>
where
    (): summarize::Instance<T>,
{
    use Second::None;
    let max = |line: &Summary, _| line.max;
    let argmax = |line: &Summary, _| line.argmax as f64;
    let variance = |line: &Summary, n: f64| (line.squares - line.sum * line.sum / n) / n;
    let norm = |line: &Summary, _| line.squares.sqrt();
    time::<T, _>(trials, "row max", None, max, |a, _, out| ours::row_max(a, out))?;
    time::<T, _>(trials, "row argmax", None, argmax, |a, _, out| ours::row_argmax(a, out))?;
    time::<T, _>(trials, "row variance", None, variance, |a, _, out| {
        ours::row_variances(a, 0, out)
    })?;
    time::<T, _>(trials, "row norm", None, norm, |a, _, out| ours::row_norms(a, out))?;
    time::<T, _>(trials, "column max", None, max, |a, _, out| ours::column_max(a, out))?;
    time::<T, _>(trials, "column argmax", None, argmax, |a, _, out| ours::column_argmax(a, out))?;
    time::<T, _>(trials, "column variance", None, variance, |a, _, out| {
        ours::column_variances(a, 0, out)
    })?;
    time::<T, _>(trials, "column norm", None, norm, |a, _, out| ours::column_norms(a, out))
}

fn products<T: Element>(trials: &mut Trials) -> Result<()>
where
    (): summarize::Instance<T>,
{
    let products = |line: &Summary, _| line.products;
    time::<T, _>(trials, "row dot", Second::Matrix, products, |a, b, out| {
        ours::row_dots(a, &b.matrix(a.rows(), a.cols())?, out)
    })?;
    time::<T, _>(trials, "row gemv", Second::Vector, products, ours::gemv)?;
    time::<T, _>(trials, "column gemv", Second::Vector, products, ours::gemv_transposed)
}

/// A reduction's second operand. A vector has an element for each term of a line.
#[derive(Clone, Copy, PartialEq)]
enum Second {
    None,
    Matrix,
    Vector,
}

/// `expected` gives a line's result from its summary and its length.
fn time<T: Element, R: Number>(
    trials: &mut Trials,
    work: &str,
    second: Second,
    expected: fn(&Summary, f64) -> f64,
    reduce: impl Fn(&DeviceMatrix<T>, &DeviceSlice<T>, &mut DeviceSlice<R>) -> hip_rt::Result<()>,
) -> Result<()>
where
    (): summarize::Instance<T>,
{
    let (stream, shapes) = (trials.stream.clone(), trials.sweep::<T>(work));
    let has_vendor = T::TYPE == Type::F32 && trials.has(Peer::Vendor);
    let has_blas = has_vendor && second == Second::Vector;
    let blas = if has_blas && !shapes.is_empty() { Gemv::load(&stream)? } else { None };
    for shape in shapes {
        let Shape { rows, cols, down, .. } = shape;
        let (len, apart, step) = if down { (rows, 1, cols) } else { (cols, cols, 1) };
        let (b_len, b_apart, b_step) = match second {
            Second::None => (1, 0, 0),
            Second::Matrix => (rows * cols, apart, step),
            Second::Vector => (len, 0, 1),
        };
        let a = trials.random::<T>(shape, 1)?;
        let b = trials.random::<T>(Shape { rows: 1, cols: b_len, ..shape }, 2)?;
        let (matrix, mut out) = (a.matrix(rows, cols)?, stream.zeros(shape.sums())?);
        let mut exact = Vec::new();
        for line in [0, shape.sums() / 2, shape.sums() - 1] {
            let (a, b) = (a.slice(line * apart..)?, b.slice(line * b_apart..)?);
            exact.push((line, expected(&summary((&a, step), (&b, b_step), len)?, len as f64)));
        }
        let check = |out: &DeviceSlice<R>, tolerance: f64| {
            exact.iter().try_for_each(|&(line, exact)| {
                let found = value_at(out, line)?;
                let is_right = (found - exact).abs() <= tolerance * exact.abs() + 1e-12;
                ensure!(is_right, "{work} of {shape}: result {line} is {found}, and not {exact}");
                Ok(())
            })
        };

        let mut us =
            Times::from([(OURS, on_device(&stream, || Ok(reduce(&matrix, &b, &mut out)?))?)]);
        check(&out, if work.contains("max") { 0.0 } else { 2e-6 })?;
        if let Some(blas) = &blas {
            out.fill(R::zeroed())?;
            let (a, b, mut y) = (a.cast()?, b.cast()?, out.cast_mut()?);
            let matrix = a.matrix(rows, cols)?;
            us.insert(
                blas.name(),
                on_device(&stream, || blas.multiply(&matrix, down, &b, &mut y))?,
            );
            check(&out, 1e-3)?;
        }
        for (name, fixed) in FORMS.into_iter().filter(|_| has_vendor && work == "row max") {
            let Some(mut peer) = Segmented::new(&stream, shape, true, fixed)? else { continue };
            out.fill(R::zeroed())?;
            let (a, mut maxima) = (a.cast()?, out.cast_mut()?);
            let matrix = a.matrix(rows, cols)?;
            us.insert(name, on_device(&stream, || peer.reduce(&matrix, &mut maxima))?);
            check(&out, 0.0)?;
        }
        let bytes = (a.len() + b.len()) * size_of::<T>() + out.len() * size_of::<R>();
        trials.record(work, shape, bytes, us)?;
    }
    Ok(())
}

/// Of `len` terms of each array, which lie the given steps apart.
fn summary<T: Element>(
    (a, a_step): (&DeviceSlice<T>, usize),
    (b, b_step): (&DeviceSlice<T>, usize),
    len: usize,
) -> Result<Summary>
where
    (): summarize::Instance<T>,
{
    ensure!((len - 1) * a_step < a.len() && (len - 1) * b_step < b.len(), "the line is too long");
    let blocks = len.isqrt().div_ceil(256);
    let mut shares = a.stream().zeros(256 * blocks)?;
    // SAFETY: both arrays hold the line, and there is a share for each thread.
    unsafe {
        summarize(a.stream(), Launch::new(blocks, 256), a, a_step, b, b_step, len, &mut shares)
    }?;
    let join = |a: Summary, b: Summary| {
        let best = if (b.max, a.argmax) > (a.max, b.argmax) { b } else { a };
        Summary {
            sum: a.sum + b.sum,
            squares: a.squares + b.squares,
            products: a.products + b.products,
            gaps: a.gaps + b.gaps,
            ..best
        }
    };
    Ok(shares.to_vec()?.into_iter().reduce(join).expect("there is a block"))
}
