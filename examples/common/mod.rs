//! What every example needs around its lesson: printing, progress, timing and an exit code.

#![allow(dead_code, reason = "each example uses a part")]

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::process::ExitCode;
use std::time::Duration;

use anyhow::{Context, Result};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

/// Prints a line on standard output. A reader that has gone away, as `head` does, is no error.
pub fn print(line: impl Display) -> Result<()> {
    match writeln!(io::stdout(), "{line}") {
        Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to standard output"),
    }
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

/// The rate at which `bytes` move in `time`.
pub fn gigabytes_per_second(bytes: usize, time: Duration) -> f64 {
    bytes as f64 / time.as_nanos().max(1) as f64
}
