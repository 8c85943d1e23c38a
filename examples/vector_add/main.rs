//! Adds integer vectors three ways: with two small kernels of its own, and with the tuned one.
//!
//! The small kernels are in `kernels/examples/vector_add.cpp`. The `.rs` file beside it declares
//! them, and `build.rs` turns each declaration into a function.

#[path = "../common/mod.rs"]
mod common;

mod kernels {
    hip_rt::include_kernels!("vector_add");
}

use std::process::ExitCode;

use anyhow::{Result, ensure};
use clap::Parser;
use hip_rt::{Device, Stream};

/// Adds integer vectors three ways, and checks the results.
#[derive(Parser)]
#[command(name = "vector_add")]
struct Args {
    /// Elements of the large vectors
    #[arg(long, default_value_t = 1 << 24, value_parser = clap::value_parser!(i32).range(1..=1 << 29))]
    len: i32,
}

fn main() -> ExitCode {
    common::exit(run(Args::parse()))
}

fn run(args: Args) -> Result<()> {
    let stream = Device::new(0)?.stream()?;
    one_block_for_each_element(&stream)?;
    fewer_threads_than_elements(&stream)?;
    tuned(&stream, args.len)
}

fn one_block_for_each_element(stream: &Stream) -> Result<()> {
    let a = stream.upload(&Vec::from_iter(0..10))?;
    let b = stream.upload(&Vec::from_iter(1..11))?;
    let mut sum = stream.zeros(10)?;

    // The declaration gives the grid and has the lengths checked, and so can promise `safe`.
    kernels::add_by_block(&a, &b, &mut sum)?;

    // `to_vec` waits for the kernel.
    common::print("10 blocks of 1 thread:")?;
    show(&sum.to_vec()?, 10, |i| (i, i + 1))
}

fn fewer_threads_than_elements(stream: &Stream) -> Result<()> {
    let a = stream.upload(&Vec::from_iter(0..32))?;
    let mut sum = stream.zeros(a.len())?;

    // One buffer can be both inputs. As the output too, it would not compile.
    kernels::add_grid_stride(&a, &a, &mut sum)?;

    common::print("\n2 blocks of 4 threads, in a grid-stride loop:")?;
    show(&sum.to_vec()?, 32, |i| (i, i))
}

fn tuned(stream: &Stream, len: i32) -> Result<()> {
    let a = stream.upload(&Vec::from_iter(0..len))?;
    let b = stream.upload(&Vec::from_iter((0..len).map(|i| 2 * i)))?;
    let mut sum = stream.zeros(a.len())?;

    // hip-kernels chooses the launch that suits the card.
    let time = common::median_time(stream, || hip_kernels::add(&a, &b, &mut sum))?;

    let rate = common::gigabytes_per_second(3 * size_of::<i32>() * a.len(), time);
    common::print(format_args!(
        "\n{len} elements with the tuned kernel, in {time:.1?} ({rate:.1} GB/s):"
    ))?;
    show(&sum.to_vec()?, 5, |i| (i, 2 * i))
}

/// Checks all the sums against their terms, and prints the first `count`.
fn show(sums: &[i32], count: i32, terms: impl Fn(i32) -> (i32, i32)) -> Result<()> {
    for (i, &sum) in (0..).zip(sums) {
        let (a, b) = terms(i);
        ensure!(sum == a + b, "element {i} is {sum}, but {a} + {b} = {}", a + b);
        if i < count {
            common::print(format_args!("{a} + {b} = {sum}"))?;
        }
    }
    common::print(format_args!("all {} sums are right", sums.len()))
}
