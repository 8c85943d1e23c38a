//! Gathers, histograms and sums by label.

use anyhow::{Result, ensure};
use hip_kernels::{count_labels, gather_rows, histogram, sums_by_label};
use hip_rt::half::f16;
use hip_rt::{Buffer, Stream};

use super::primitives::{self, Primitive};
use super::{Element, Trials, samples, value_at};
use crate::report::{OURS, Times};
use crate::shapes::Type;
use crate::timing::on_device;

pub fn run(trials: &mut Trials) -> Result<()> {
    gathers(trials)?;
    for bins in [256, 10_000, 1_000_000] {
        histograms::<f32>(trials, bins)?;
    }
    histograms::<f64>(trials, 256)?;
    histograms::<f16>(trials, 256)?;
    for labels in [16, 256, 65_536] {
        by_label::<f32>(trials, labels)?;
        by_label::<f64>(trials, labels)?;
    }
    Ok(())
}

/// Random numbers below `end`, on the host and on the device.
fn indices(stream: &Stream, len: usize, end: usize) -> Result<(Vec<u32>, Buffer<u32>)> {
    let mut rng = fastrand::Rng::with_seed(2);
    let indices = Vec::from_iter((0..len).map(|_| rng.u32(..end as u32)));
    let on_device = stream.upload(&indices)?;
    Ok((indices, on_device))
}

fn gathers(trials: &mut Trials) -> Result<()> {
    let stream = trials.stream.clone();
    for shape in trials.shapes::<f32>("gather", [1, 8, 33, 64, 1000]) {
        let (rows, cols, values) = (shape.rows, shape.cols, trials.random::<f32>(shape, 1)?);
        let ((chosen, indices), mut out) =
            (indices(&stream, rows, rows)?, stream.zeros(values.len())?);
        let (matrix, mut copies) = (values.matrix(rows, cols)?, out.matrix_mut(rows, cols)?);
        let us = on_device(&stream, || Ok(gather_rows(&matrix, &indices, 0.0, &mut copies)?))?;
        for i in samples(out.len()) {
            let source = chosen[i / cols] as usize * cols + i % cols;
            ensure!(value_at(&out, i)? == value_at(&values, source)?, "gather: {i} is wrong");
        }
        trials.record("gather", shape, 8 * values.len() + 4 * rows, Times::from([(OURS, us)]))?;
    }
    Ok(())
}

fn histograms<T: Element>(trials: &mut Trials, bins: usize) -> Result<()> {
    let (stream, work) = (trials.stream.clone(), format!("histogram of {bins} bins"));
    for shape in trials.shapes::<T>(&work, [1]) {
        let (values, mut counts) = (trials.random::<T>(shape, 1)?, stream.zeros(bins)?);
        let us = on_device(&stream, || Ok(histogram(&values, 0.0..=1.0, &mut counts)?))?;
        let (counts, len) = (counts.to_vec()?, values.len() as f64);
        let lower_half = counts[..bins / 2].iter().sum::<u64>() as f64;
        ensure!(counts.iter().sum::<u64>() as f64 == len, "{work}: values are missing");
        ensure!((lower_half - len / 2.0).abs() < 3.0 * len.sqrt(), "{work}: it is not uniform");
        let mut us = Times::from([(OURS, us)]);
        // With more bins, CUB keeps gigabytes of copies of them.
        if T::TYPE == Type::F32 && bins <= 10_000 {
            let mut narrow = stream.upload(&Vec::from_iter(counts.iter().map(|&n| n as u32)))?;
            us.extend(primitives::time(
                trials,
                (Primitive::Histogram, bins),
                (&values, &mut narrow),
                None,
            )?);
            let total = narrow.to_vec()?.into_iter().map(f64::from).sum::<f64>();
            ensure!(total == len, "{work}: the library misses values");
        }
        trials.record(&work, shape, values.len() * size_of::<T>() + 8 * bins, us)?;
    }
    Ok(())
}

fn by_label<T: Element>(trials: &mut Trials, kinds: usize) -> Result<()> {
    let (stream, work) = (trials.stream.clone(), format!("sums by {kinds} labels"));
    for shape in trials.shapes::<T>(&work, [3, 33, 64, 1000]) {
        let (rows, cols, values) = (shape.rows, shape.cols, trials.random::<T>(shape, 1)?);
        let ((on_host, labels), matrix) =
            (indices(&stream, rows, kinds)?, values.matrix(rows, cols)?);
        let (mut out, mut counts) = (stream.zeros(kinds * cols)?, stream.zeros(kinds)?);
        let mut sums = out.matrix_mut(kinds, cols)?;
        let us =
            on_device(&stream, || Ok(sums_by_label(&matrix, &labels, &mut sums, &mut counts)?))?;

        let mut counted = stream.zeros(kinds)?;
        count_labels(&labels, &mut counted)?;
        ensure!(counts.to_vec()? == counted.to_vec()?, "{work}: the counts are wrong");
        // The last sum of the first row's label.
        let members = Vec::from_iter((0..rows).filter(|&row| on_host[row] == on_host[0]));
        let (mut terms, members) = (stream.zeros(members.len())?, stream.upload(&members)?);
        let last_column = matrix.block(.., cols - 1..)?;
        gather_rows(
            &last_column,
            &members,
            T::zeroed(),
            &mut *terms.matrix_mut(members.len(), 1)?,
        )?;
        let expected: f64 = terms.to_vec()?.into_iter().map(T::to_f64).sum();
        let found = value_at(&out, (on_host[0] as usize + 1) * cols - 1)?;
        ensure!((found - expected).abs() <= 1e-6 * expected, "{work}: {found} is not {expected}");

        let bytes = (values.len() + out.len()) * size_of::<T>() + 4 * rows;
        trials.record(&work, shape, bytes, Times::from([(OURS, us)]))?;
    }
    Ok(())
}
