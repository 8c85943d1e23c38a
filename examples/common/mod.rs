//! What every example needs around its lesson: printing, progress, timing and an exit code.

#![allow(dead_code, reason = "each example uses a part")]

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result};
use hip_rt::Stream;
use indicatif::{ProgressBar, ProgressDrawTarget, ProgressFinish, ProgressStyle};

/// Prints a line on standard output. A reader that has gone away, as `head` does, is no error.
pub fn print(line: impl Display) -> Result<()> {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
}

/// [`print`], but on standard error if `output` takes standard output.
pub fn print_beside(output: Option<&hip_npy::Writer>, line: impl Display) -> Result<()> {
    if output.is_some_and(hip_npy::Writer::is_stdout) {
        complain(line);
        return Ok(());
    }
    print(line)
}

/// Prints a line on standard error in one write, so that the lines of MPI ranks do not mix.
pub fn complain(line: impl Display) {
    // Nowhere is left to report a failure of this write.
    let _ = io::stderr().write_all(format!("{line}\n").as_bytes());
}

/// Turns the result of an example into its exit code, and prints an error with its causes.
pub fn exit(result: Result<()>) -> ExitCode {
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            complain(format_args!("error: {error:#}"));
            ExitCode::FAILURE
        }
    }
}

/// A bar of `steps` steps on standard error. Only a terminal shows it, until it is dropped.
pub fn progress(label: &'static str, steps: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{msg} {wide_bar} {percent:>3}% {eta} left");
    ProgressBar::new(steps)
        .with_style(style.expect("the template is valid"))
        .with_message(label)
        .with_finish(ProgressFinish::AndClear)
}

/// Progress as that bar, or as a line for each tenth, which suits a batch job's log.
pub struct Progress {
    bar: ProgressBar,
    as_lines: bool,
}

impl Progress {
    pub fn new(label: &'static str, steps: usize, as_lines: bool) -> Self {
        let hidden =
            || ProgressBar::with_draw_target(Some(steps as u64), ProgressDrawTarget::hidden());
        let bar =
            if as_lines { hidden().with_message(label) } else { progress(label, steps as u64) };
        bar.tick();
        Self { bar, as_lines }
    }

    pub fn advance(&self, steps: usize) {
        let all = u128::from(self.bar.length().unwrap_or_default().max(1));
        let tenths = || u128::from(self.bar.position()) * 10 / all;
        let before = tenths();
        self.bar.inc(steps as u64);
        if self.as_lines && tenths() > before {
            complain(format_args!("{} {}0%", self.bar.message(), tenths()));
        }
    }
}

/// The rate at which `bytes` move in `time`.
pub fn gigabytes_per_second(bytes: usize, time: Duration) -> f64 {
    bytes as f64 / time.as_nanos().max(1) as f64
}

/// A line of a table of times, for `work` that moves `bytes`.
pub fn rate(work: &str, bytes: usize, time: Duration) -> String {
    let (micros, rate) = (time.as_nanos() as f64 / 1e3, gigabytes_per_second(bytes, time));
    format!("{work:<30} {micros:>12.1} µs {rate:>9.1} GB/s\n")
}

/// A line to put under times of the host's own code.
pub const BUILD_NOTE: &str =
    if cfg!(debug_assertions) { "(the host's code is not optimised: use --release)\n" } else { "" };

/// The device's time for what `work` queues: on a GPU, the median of warm repeats.
pub fn median_time(
    stream: &Stream,
    mut work: impl FnMut() -> hip_rt::Result<()>,
) -> Result<Duration> {
    let first = stream.time(&mut work)?;
    warm_time(stream, first, work)
}

/// [`median_time`] for work that has run once, in the time `first`.
///
/// A GPU's first run also loads the kernel. The `cpu` platform is too slow to gain from repeats.
pub fn warm_time(
    stream: &Stream,
    first: Duration,
    mut work: impl FnMut() -> hip_rt::Result<()>,
) -> Result<Duration> {
    const REPEATS: usize = 11;
    if hip_rt::PLATFORM == "cpu" {
        return Ok(first);
    }
    // The runs are queued back to back, so that the device does not wait for the host.
    let mut marks = Vec::new();
    for _ in 0..=REPEATS {
        work()?;
        marks.push(stream.record()?);
    }
    let times = marks.windows(2).map(|pair| pair[1].since(&pair[0]));
    let mut times = times.collect::<Result<Vec<_>, _>>()?;
    times.sort();
    Ok(times[REPEATS / 2])
}
