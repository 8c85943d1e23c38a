//! A two-dimensional launch, in which each thread prints where it is.

#[path = "../common/mod.rs"]
mod common;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use hip_rt::{Device, Launch};

mod kernels {
    hip_rt::include_kernels!("hello_grid");
}

/// Greets from each thread of a 3 x 2 grid of 5 x 3 blocks.
#[derive(Parser)]
struct Arguments;

fn main() -> ExitCode {
    Arguments::parse();
    common::exit(run())
}

fn run() -> Result<()> {
    let stream = Device::new(0)?.stream()?;
    // In C++: hello<<<dim3(3, 2), dim3(5, 3), 0, stream>>>();
    kernels::hello(&stream, Launch::new((3, 2), (5, 3)))?;
    // The launch has only been queued. Its output is out once the stream has finished.
    Ok(stream.synchronize()?)
}
