//! Copies into a `__device__` array, whole and in pieces, and checks it from a kernel.
//!
//! Under `rocprof --roctx-trace` or `nsys profile`, the copies show as named ranges.

#[path = "../common/mod.rs"]
mod common;

use std::process::ExitCode;

use anyhow::{Result, bail, ensure};
use clap::Parser;
use hip_rt::{Device, ProfilerRange, Stream};

use kernels::SAMPLES;

mod kernels {
    hip_rt::include_kernels!("symbols");
}

/// Copies 1,000,000 floats into a __device__ array, and checks them from a kernel.
#[derive(Parser)]
struct Arguments;

fn main() -> ExitCode {
    Arguments::parse();
    common::exit(run())
}

fn run() -> Result<()> {
    let stream = Device::new(0)?.stream()?;
    // The array becomes a buffer of the stream, with the type and length that C++ gave it.
    let mut samples = kernels::samples.on(&stream)?;

    let host = ramp(1.0);
    {
        let _range = ProfilerRange::new("copy whole");
        samples.copy_from_host(&host)?;
    }
    check(&stream, 1.0, "whole")?;

    // Other values, so that the first copy cannot hide a fault in these.
    let host = ramp(-0.5);
    const PIECE: usize = 300_007;
    for (index, piece) in host.chunks(PIECE).enumerate() {
        let offset = index * PIECE;
        let _range = ProfilerRange::new(&format!("copy the piece at {offset}"));
        samples.slice_mut(offset..offset + piece.len())?.copy_from_host(piece)?;
    }
    check(&stream, -0.5, &format!("in {} pieces", SAMPLES.div_ceil(PIECE)))?;

    // A view is checked against the array's end, so this copy never reaches the device.
    let past_the_end = SAMPLES - 5..SAMPLES + 5;
    match samples.slice_mut(past_the_end).and_then(|mut view| view.copy_from_host(&[0.0; 10])) {
        Ok(()) => bail!("a copy past the end was let through"),
        Err(error) => common::print(format_args!("A copy past the end is refused: {error}")),
    }
}

fn ramp(step: f32) -> Vec<f32> {
    (0..SAMPLES).map(|i| step * i as f32).collect()
}

/// Has a kernel compare the array with `ramp(step)`.
fn check(stream: &Stream, step: f32, how: &str) -> Result<()> {
    let _range = ProfilerRange::new("check");
    let mut wrong = stream.zeros(1)?;
    // SAFETY: the kernel reads the array, which this stream holds.
    unsafe { kernels::count_wrong(step, &mut wrong)? };
    let wrong = wrong.get(0)?;
    ensure!(wrong == 0, "{wrong} of the samples copied {how} are wrong");
    common::print(format_args!("Copied {SAMPLES} floats {how}: the kernel finds all of them right"))
}
