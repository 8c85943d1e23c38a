//! What the five tests share: their time, their rate and the injected fault.

use std::time::{Duration, Instant};

use hip_rt::{DeviceSlice, Result, Stream};
use indicatif::ProgressBar;

use crate::kernels::BLOCK;

/// One test's turn on the card.
pub struct Trial<'a> {
    pub stream: &'a Stream,
    pub rounds: u64,
    work: f64,
    busy: Duration,
    start: Instant,
    duration: Duration,
    bar: &'a ProgressBar,
    bar_start: u64,
    inject_fault: bool,
}

impl<'a> Trial<'a> {
    /// A trial's length on the progress bar.
    pub const STEPS: u64 = 1000;

    pub fn new(
        stream: &'a Stream,
        duration: Duration,
        bar: &'a ProgressBar,
        inject_fault: bool,
    ) -> Self {
        let (start, bar_start) = (Instant::now(), bar.position());
        Self {
            stream,
            rounds: 0,
            work: 0.0,
            busy: Duration::ZERO,
            start,
            duration,
            bar,
            bar_start,
            inject_fault,
        }
    }

    /// As many blocks as the card can hold at once.
    pub fn blocks(&self) -> usize {
        let card = self.stream.device().properties();
        card.compute_units * card.max_threads_per_unit.div_ceil(BLOCK)
    }

    /// Whether there is time for another round. There always is for the first.
    pub fn goes_on(&self) -> bool {
        let done = self.start.elapsed().div_duration_f64(self.duration).min(1.0);
        self.bar.set_position(self.bar_start + (done * Self::STEPS as f64) as u64);
        done < 1.0 || self.rounds == 0
    }

    /// Runs and times the kernel of one round, which does `work` operations or moves as many bytes.
    pub fn round(&mut self, work: usize, kernel: impl FnOnce() -> Result<()>) -> Result<Duration> {
        let time = self.stream.time(kernel)?;
        self.rounds += 1;
        self.work += work as f64;
        self.busy += time;
        Ok(time)
    }

    /// Billions of operations, or gigabytes, in a second of the kernel's time.
    pub fn rate(&self) -> f64 {
        self.work / self.busy.as_nanos().max(1) as f64
    }

    /// If a fault was asked for, flips a bit of the last word of `results`, once.
    pub fn tamper(&mut self, results: &mut DeviceSlice<u32>) -> Result<()> {
        if std::mem::take(&mut self.inject_fault) {
            let mut last = results.slice_mut(results.len() - 1..)?;
            let word = last.get(0)?;
            last.copy_from_host(&[word ^ 0x10])?;
        }
        Ok(())
    }
}
