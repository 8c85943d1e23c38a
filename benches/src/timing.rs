//! Medians of warm repeats, by the device's clock or the host's.

use std::time::Instant;

use anyhow::Result;
use hip_rt::Stream;

use crate::report::Times;

/// A sample repeats the work for about this many microseconds.
const SAMPLE_US: f64 = 1000.0;
const MOST_REPEATS: f64 = 200.0;

fn repeats(once_us: f64) -> usize {
    (SAMPLE_US / once_us).clamp(1.0, MOST_REPEATS) as usize
}

fn samples(once_us: f64) -> usize {
    if once_us > 20.0 * SAMPLE_US { 3 } else { 11 }
}

pub fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}

/// The time between events for one call of `queue` among several in a row.
pub fn on_device(stream: &Stream, mut queue: impl FnMut() -> Result<()>) -> Result<f64> {
    let mut sample = |repeats: usize| -> Result<f64> {
        // The device is busy with this one while the host queues the first that counts.
        queue()?;
        let start = stream.record()?;
        (0..repeats).try_for_each(|_| queue())?;
        let end = stream.record()?;
        end.synchronize()?;
        Ok(end.since(&start)?.as_secs_f64() * 1e6 / repeats as f64)
    };
    let once = sample(1)?;
    let all = (0..samples(once)).map(|_| sample(repeats(once)));
    Ok(median(all.collect::<Result<_>>()?))
}

/// A name, and work that is done when it returns.
pub type Contender<'a> = (&'static str, Box<dyn FnMut() -> Result<()> + 'a>);

pub fn contender<'a>(name: &'static str, work: impl FnMut() -> Result<()> + 'a) -> Contender<'a> {
    (name, Box::new(work))
}

/// The wall time of one call of each contender. They take turns, so that drift hits all alike.
pub fn on_host<'a>(contenders: impl IntoIterator<Item = Contender<'a>>) -> Result<Times> {
    let sample = |work: &mut dyn FnMut() -> Result<()>, repeats: usize| -> Result<f64> {
        let start = Instant::now();
        (0..repeats).try_for_each(|_| work())?;
        Ok(start.elapsed().as_secs_f64() * 1e6 / repeats as f64)
    };
    let mut runners = Vec::new();
    for (name, mut work) in contenders {
        work()?;
        runners.push((name, sample(&mut work, 1)?, work, Vec::new()));
    }
    for round in 0..samples(0.0) {
        for (_, once, work, taken) in &mut runners {
            if round < samples(*once) {
                // Otherwise it pays for the last contender's traces: a new `Vec` can be the memory
                // that a staged download has just left in other cores' caches.
                if *once < 20.0 * SAMPLE_US {
                    work()?;
                }
                taken.push(sample(work, repeats(*once))?);
            }
        }
    }
    Ok(Times::from_iter(runners.into_iter().map(|(name, _, _, taken)| (name, median(taken)))))
}
