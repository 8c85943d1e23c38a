//! Row sums on many cards: each MPI rank makes or reads only its own rows, and rank 0 reports.
//!
//! ```sh
//! cargo build --release --features mpi --example rowsum_mpi
//! mpirun -n 4 target/release/examples/rowsum_mpi --input A.npy --output SUMS.npy
//! ```

mod gather;
#[path = "../common/ranks.rs"]
mod ranks;
#[allow(dead_code, reason = "this example has a `main` of its own")]
#[path = "../rowsum/main.rs"]
mod rowsum;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use hip_rt::Device;
use mpi::topology::SimpleCommunicator;
use mpi::traits::Communicator;
use tempfile::SpooledTempFile;

use rowsum::common;
use rowsum::job::{Args, Job};

fn main() -> ExitCode {
    let args = Args::parse();
    common::exit(ranks::run(|world| run(world, args)))
}

fn run(world: &SimpleCommunicator, args: Args) -> Result<()> {
    let is_root = world.rank() == 0;
    let mut job = Job::new(args)?;
    job.args.progress &= is_root;
    let mut output = if is_root { job.output()? } else { None };

    // The launcher's variables say which of the node's cards is this rank's.
    let stream = Device::for_local_rank()?.stream()?;

    // A random element depends only on the seed and its place in the whole matrix,
    // so every number of ranks sums the same matrix.
    let matrix = job.matrix.clone();
    job.matrix = matrix.part(ranks::share(matrix.rows().len(), world.rank(), world.size()), ..)?;
    job.whole = false;

    // MPI gets host memory only. That works with every MPI, GPU-aware or not.
    if !is_root {
        let mut sums = job.args.output.is_some().then(|| SpooledTempFile::new(64 << 20));
        let report = rowsum::sum(&stream, &job, sums.as_mut())?;
        return gather::send(&world.process_at_rank(0), &report, sums);
    }
    let mut report = rowsum::sum(&stream, &job, output.as_mut())?;
    for rank in 1..world.size() {
        gather::receive(&world.process_at_rank(rank), &mut report, output.as_mut())?;
    }
    report.finish(&Job { matrix, ..job }, output)
}
