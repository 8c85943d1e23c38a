//! A burn-in for a node: five tests load the card in turn, and check every result exactly.
//!
//! The kernels are in `kernels/examples/stress.cpp`. Under `srun` or `mpirun`, each rank tests a
//! card of its own.

mod arguments;
#[path = "../common/mod.rs"]
mod common;
mod compute;
mod memory;
mod reference;
mod report;
mod trial;

use std::process::ExitCode;

use anyhow::{Context, Result};
use clap::{Parser, ValueEnum};
use hip_rt::Device;

use arguments::{Arguments, Test};
use report::Report;
use trial::Trial;

mod kernels {
    hip_rt::include_kernels!("stress");
}

fn main() -> ExitCode {
    common::exit(run(&Arguments::parse()))
}

fn run(arguments: &Arguments) -> Result<()> {
    let stream = Device::for_local_rank()?.stream()?;
    let tests = Test::value_variants();
    let bar = common::progress("stress", tests.len() as u64 * Trial::STEPS);
    let mut report = Report::new(stream.device());
    for &test in tests {
        bar.set_message(test.to_string());
        let duration = arguments.seconds / tests.len() as u32;
        let mut trial = Trial::new(&stream, duration, &bar, arguments.inject_fault == Some(test));
        let (result, unit) = match test {
            Test::Registers => (compute::registers(&mut trial), "G multiply-adds/s"),
            Test::Pressure => (compute::pressure(&mut trial), "G updates/s"),
            Test::L1 => (compute::l1_cache(&mut trial), "GB/s"),
            Test::Shared => (compute::shared_memory(&mut trial), "GB/s"),
            Test::Memory => (memory::read_modify_write(&mut trial, arguments.memory), "GB/s"),
        };
        result.with_context(|| format!("the {test} test failed on {}", report.card()))?;
        report.add(test, &trial, unit);
    }
    drop(bar);
    report.print(arguments.json)
}
