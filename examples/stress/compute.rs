//! The four tests that load a compute unit, and whose results the host checks.

use std::time::Duration;

use anyhow::{Result, ensure};
use hip_rt::DeviceSlice;

use crate::kernels::{self, BLOCK, LIVE, SEEDS, STEPS, SWEEPS, Work};
use crate::reference;
use crate::trial::Trial;

/// Rounds grow to this length: long beside the host's check, short beside a display's watchdog.
const ROUND: Duration = Duration::from_millis(50);

pub fn registers(trial: &mut Trial) -> Result<()> {
    run(trial, reference::registers, 3 * STEPS, 1, |work, out| kernels::registers(work, out))
}

pub fn pressure(trial: &mut Trial) -> Result<()> {
    run(trial, reference::pressure, SWEEPS * LIVE, BLOCK, |work, out| kernels::pressure(work, out))
}

pub fn l1_cache(trial: &mut Trial) -> Result<()> {
    let host = reference::table();
    let table = trial.stream.upload(&host)?;
    let piece = |seed| reference::l1_cache(&host, seed);
    run(trial, piece, 4 * STEPS, 1, |work, out| kernels::l1_cache(work, &table, out))
}

pub fn shared_memory(trial: &mut Trial) -> Result<()> {
    run(trial, reference::shared_memory, 8 * STEPS, 1, |work, out| {
        kernels::shared_memory(work, out)
    })
}

/// Launches `kernel` and checks all its results, until the time is up.
///
/// `piece` gives the result of one piece of work, which counts as `cost` towards the rate. Each
/// result is the sum over `sharing` threads.
fn run(
    trial: &mut Trial,
    piece: impl Fn(u32) -> u32,
    cost: u32,
    sharing: usize,
    kernel: impl Fn(Work, &mut DeviceSlice<u32>) -> hip_rt::Result<()>,
) -> Result<()> {
    let pieces = Vec::from_iter((0..SEEDS).map(piece));
    let threads = trial.blocks() * BLOCK;
    let mut out = trial.stream.zeros(threads / sharing)?;
    let mut work = Work { first: 0, repeats: 1 };
    while trial.goes_on() {
        out.fill(0)?;
        let done = threads * work.repeats as usize * cost as usize;
        let time = trial.round(done, || kernel(work, &mut out))?;
        trial.tamper(&mut out)?;

        let by_thread = sliding_sums(&pieces, work.repeats as usize);
        let by_result = sliding_sums(&by_thread, sharing);
        for (index, found) in out.to_vec()?.into_iter().enumerate() {
            let expected = by_result[(work.first as usize + index * sharing) % by_result.len()];
            ensure!(
                found == expected,
                "index {index} holds {found:#010x}, expected {expected:#010x}"
            );
        }

        work.first = (work.first + 1) % SEEDS;
        if time < ROUND {
            work.repeats *= 2;
        }
    }
    Ok(())
}

/// The wrapping sum of `count` values from each start, going round and round `values`.
fn sliding_sums(values: &[u32], count: usize) -> Vec<u32> {
    let sum = |start: usize, count: usize| {
        (start..start + count).fold(0, |sum: u32, i| sum.wrapping_add(values[i % values.len()]))
    };
    let whole_turns = sum(0, values.len()).wrapping_mul((count / values.len()) as u32);
    (0..values.len())
        .map(|start| whole_turns.wrapping_add(sum(start, count % values.len())))
        .collect()
}
