//! Row sums on many cards: each MPI rank makes or reads only its own rows, and rank 0 reports.
//!
//! ```sh
//! cargo build --release --features mpi --example rowsum_mpi
//! mpirun -n 4 target/release/examples/rowsum_mpi --input A.npy --output SUMS.npy
//! ```

#[path = "../common/mod.rs"]
mod common;
mod gather;
#[path = "../common/ranks.rs"]
mod ranks;
#[path = "../rowsum/shared/mod.rs"]
mod shared;

use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;
use hip_rt::Device;
use mpi::topology::SimpleCommunicator;
use mpi::traits::Communicator;

use shared::args::Args;
use shared::job::Job;
use shared::pieces;

fn main() -> ExitCode {
    let args = Args::parse();
    common::exit(ranks::run(|world| run(world, args)))
}

fn run(world: &SimpleCommunicator, args: Args) -> Result<()> {
    let is_root = world.rank() == 0;
    let mut job = Job::new(args)?;
    job.args.progress &= is_root;
    let output = if is_root { job.prepare_output()? } else { None };

    // The launcher's variables say which of the node's cards is this rank's.
    let stream = Device::for_local_rank()?.stream()?;

    // A random element depends only on the seed and its place in the whole matrix,
    // so every number of ranks sums the same matrix.
    let rows = ranks::share(job.shape.rows, world.rank(), world.size());
    let mut outcome = pieces::sum(&stream, &job, rows)?;

    // MPI gets host memory only. That works with every MPI, GPU-aware or not.
    if !is_root {
        return gather::send(&world.process_at_rank(0), outcome);
    }
    for rank in 1..world.size() {
        gather::receive(&world.process_at_rank(rank), &mut outcome)?;
    }
    job.finish(outcome, output)
}
