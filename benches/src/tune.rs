//! `--tune`: searches the reductions' thresholds one at a time, and writes the best to a file.

use std::fs;
use std::path::Path;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use hip_kernels::{Threshold, Tuning, Work};
use hip_rt::{Buffer, DeviceMatrix, DeviceSlice, Stream};

use crate::shapes::{Shape, Type};
use crate::streaming;

/// The search stops here, with the best so far.
const LIMIT: Duration = Duration::from_secs(240);
const PASSES: usize = 2;
/// A smaller gain is taken for noise.
const LEAST_GAIN: f64 = 1.001;
const WORKS: [Work; 4] = [Work::Rows, Work::Columns, Work::CachedRows, Work::CachedColumns];

type Reduce = fn(&DeviceMatrix<f32>, &mut DeviceSlice<f32>) -> hip_rt::Result<()>;

/// Over rows and over columns, the floats that a result takes, and the step through the widths.
const REDUCTIONS: &[([Reduce; 2], usize, usize)] = &[
    ([hip_kernels::row_sums, hip_kernels::column_sums], 1, 1),
    #[cfg(feature = "algorithms")]
    (
        [
            |matrix, out| hip_kernels::row_argmax(matrix, &mut out.cast_mut::<i64>()?),
            |matrix, out| hip_kernels::column_argmax(matrix, &mut out.cast_mut::<i64>()?),
        ],
        2,
        4,
    ),
    #[cfg(feature = "algorithms")]
    (
        [
            |matrix, out| hip_kernels::row_variances(matrix, 0, out),
            |matrix, out| hip_kernels::column_variances(matrix, 0, out),
        ],
        1,
        5,
    ),
];

struct Case {
    work: Work,
    shape: Shape,
    reduce: Reduce,
    /// The floats that its results take.
    written: usize,
    /// The time to move its bytes at the rate of memory.
    floor_us: f64,
}

struct Search {
    cases: Vec<Case>,
    values: Buffer<f32>,
    results: Buffer<f32>,
    deadline: Instant,
}

pub fn run(stream: &Stream, bytes: usize, widths: &[usize], path: &Path) -> Result<()> {
    let (device, deadline) = (stream.device(), Instant::now() + LIMIT);
    let mut best = Tuning::of(device)?;
    // Also before the search, so that a bad path fails at once.
    let write = |tuning: Tuning| {
        fs::write(path, tuning.to_file(device))
            .with_context(|| format!("cannot write {}", path.display()))
    };
    write(best)?;
    let cases = cases(stream, bytes, widths)?;
    ensure!(!cases.is_empty(), "no matrix of that size has any of --widths");
    let (values, results) = (stream.zeros(bytes / 4)?, stream.zeros(bytes / 2)?);
    let mut search = Search { cases, values, results, deadline };
    hip_kernels::fill_uniform(&mut search.values, 1)?;

    println!("Tuning for {}, in at most {} s", device.properties().name, LIMIT.as_secs());
    for _ in 0..PASSES {
        let before = best;
        for threshold in Tuning::THRESHOLDS {
            if let Some((better, gain)) = search.improve(best, threshold)? {
                let (name, old, new) = (threshold.name, best.get(threshold), better.get(threshold));
                println!("{name}: {old} -> {new} gains {:.1}%", 100.0 * (gain - 1.0));
                best = better;
                write(best)?;
            }
        }
        if best == before {
            break;
        }
    }
    if Instant::now() > deadline {
        println!("The time ran out. With a smaller --megabytes or fewer --widths, more is tried.");
    }
    println!("\n{}\nWritten to {}", best.to_file(device), path.display());
    Ok(())
}

fn cases(stream: &Stream, bytes: usize, widths: &[usize]) -> Result<Vec<Case>> {
    let us_per_byte = streaming::read_us(stream, bytes)? / bytes as f64;
    let cache = stream.device().properties().l2_cache.min(bytes);
    let sizes = [
        (Work::Rows, Work::Columns, bytes, 1),
        (Work::CachedRows, Work::CachedColumns, cache / 10, 3),
        (Work::CachedRows, Work::CachedColumns, cache / 5 * 3, 3),
    ];
    let mut cases = Vec::new();
    for (across, down, bytes, stride) in sizes {
        for &([rows, columns], floats, step) in REDUCTIONS {
            for &cols in widths.iter().step_by(step * stride).filter(|&&cols| cols <= bytes / 4) {
                for (work, reduce) in [(across, rows), (down, columns)] {
                    let shape = Shape::filling(bytes, Type::F32, cols, work == down);
                    let written = shape.sums() * floats;
                    let floor_us = (4 * (shape.rows * cols + written)) as f64 * us_per_byte;
                    cases.push(Case { work, shape, reduce, written, floor_us });
                }
            }
        }
    }
    Ok(cases)
}

impl Search {
    /// The best value of one threshold and its gain, if a second timing of all the work agrees.
    fn improve(&mut self, now: Tuning, threshold: &Threshold) -> Result<Option<(Tuning, f64)>> {
        let mut tried = Vec::new();
        for &value in threshold.worth_trying {
            let tuning = now.with(threshold, value)?;
            let Some(cost) = self.cost(tuning, threshold.work)? else { return Ok(None) };
            tried.push((tuning, cost));
        }
        let best = tried.into_iter().min_by(|a, b| a.1.total_cmp(&b.1)).map(|(tuning, _)| tuning);
        let Some(best) = best.filter(|&best| best != now) else { return Ok(None) };
        let (mut own_gain, mut large_gain) = (1.0, 1.0);
        // Small matrices may not gain at the cost of large ones, nor rows at the cost of columns.
        for work in WORKS.into_iter().filter(|&work| work == threshold.work || !is_cached(work)) {
            let (Some(old), Some(new)) = (self.cost(now, work)?, self.cost(best, work)?) else {
                return Ok(None);
            };
            own_gain *= if work == threshold.work { old / new } else { 1.0 };
            large_gain *= if is_cached(work) { 1.0 } else { old / new };
        }
        let least = if is_cached(threshold.work) { LEAST_GAIN.powi(10) } else { LEAST_GAIN };
        Ok((own_gain > least && large_gain * LEAST_GAIN > 1.0).then_some((best, own_gain)))
    }

    /// A mean of time ÷ floor in which the worst shapes count most, unless the time has run out.
    fn cost(&mut self, tuning: Tuning, work: Work) -> Result<Option<f64>> {
        let (stream, mut powers) = (self.values.stream().clone(), Vec::new());
        let (repeats, power) = if is_cached(work) { (12, 1) } else { (3, 4) };
        for case in self.cases.iter().filter(|case| case.work == work) {
            if Instant::now() > self.deadline {
                return Ok(None);
            }
            let Shape { rows, cols, .. } = case.shape;
            let (values, mut out) =
                (self.values.slice(..rows * cols)?, self.results.slice_mut(..case.written)?);
            let matrix = values.matrix(rows, cols)?;
            // A graph keeps the host's time out of the figure.
            let queue =
                |_: &Stream| (0..repeats).try_for_each(|_| (case.reduce)(&matrix, &mut out));
            let graph = tuning.during(|| stream.capture(queue))?;
            graph.replay()?;
            let start = stream.record()?;
            graph.replay()?;
            let end = stream.record()?;
            end.synchronize()?;
            let us = end.since(&start)?.as_secs_f64() * 1e6 / f64::from(repeats);
            powers.push((us / case.floor_us).powi(power));
        }
        let mean = powers.iter().sum::<f64>() / powers.len().max(1) as f64;
        Ok(Some(mean.powf(1.0 / f64::from(power))))
    }
}

fn is_cached(work: Work) -> bool {
    matches!(work, Work::CachedRows | Work::CachedColumns)
}
