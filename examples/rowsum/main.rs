//! Fills a matrix on the device, sums its rows, times the kernels and checks every sum.
//!
//! ```sh
//! cargo run --release --example rowsum
//! cargo run --release --example rowsum -- --input A.npy --output SUMS.npy
//! ```
//!
//! The lesson is [`sum_random_matrix`]. The next one, on files of any size, is `shared/pieces.rs`.

#[path = "../common/mod.rs"]
mod common;
mod shared;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use hip_kernels::{fill_uniform, row_sums, row_sums_in_place};
use hip_rt::{Device, Stream};

use common::{median_time, warm_time};
use shared::args::Args;
use shared::job::Job;
use shared::ledger::Ledger;
use shared::outcome::{Outcome, Times};
use shared::pieces;

fn main() -> ExitCode {
    common::exit(run(Args::parse()))
}

fn run(args: Args) -> Result<()> {
    let job = Job::new(args)?;
    let output = job.prepare_output()?;

    // A stream is a queue of work on one device.
    let stream = Device::new(0)?.stream()?;

    let outcome = if job.input.is_none() && job.args.memory.is_none() {
        sum_random_matrix(&stream, &job)?
    } else {
        pieces::sum(&stream, &job, 0..job.shape.rows)?
    };
    job.finish(outcome, output)
}

fn sum_random_matrix(stream: &Stream, job: &Job) -> Result<Outcome> {
    let (rows, cols) = (job.shape.rows, job.shape.cols);

    // A buffer is device memory. It belongs to its stream, and is freed when it is dropped.
    let zeros = |len| stream.zeros::<f32>(len).map_err(|error| job.too_big(stream.device(), error));
    let mut elements = zeros(rows * cols)?;
    let mut sums = zeros(rows)?;
    let mut sums_again = zeros(rows)?;
    let mut ledger = Ledger::new(job, stream.device(), rows);

    // These calls queue a kernel and return at once, so events in the stream take the time.
    let fill = median_time(stream, || fill_uniform(&mut elements, job.args.seed))?;

    // A matrix is a view: it borrows the buffer and gives it a shape.
    let a = elements.matrix(rows, cols)?;
    let sum = median_time(stream, || row_sums(&a, &mut sums))?;

    // A copy to the host waits for the kernels before it. The host then sums each row in f64.
    ledger.check_sums(&elements, &sums)?;

    // Writing each sum into A[i][0] changes the matrix, and so takes a mutable view. A second
    // run would sum the changed rows, so the results are fetched before the warm repeats.
    let mut a = elements.matrix_mut(rows, cols)?;
    let first = stream.time(|| row_sums_in_place(&mut a, &mut sums_again))?;
    ledger.check_write_back(0, &a, &sums_again, &sums)?;
    let in_place = warm_time(stream, first, || row_sums_in_place(&mut a, &mut sums_again))?;

    Ok(ledger.close(Times { fill: Some(fill), sum, in_place: Some(in_place), ..Times::default() }))
}
