//! Starts and ends an MPI job. Only the examples that need MPI include this file.

use std::ops::Range;
use std::panic::{self, AssertUnwindSafe};

use anyhow::{Context, Result, bail};
use mpi::Threading;
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, CommunicatorCollectives};

/// Runs `work` on every rank. If it fails on one, that rank prints the cause and ends the job.
///
/// Returning the error would not do: `MPI_Finalize` waits for the other ranks, and they may be
/// waiting for a message from this one.
pub fn run(work: impl FnOnce(&SimpleCommunicator) -> Result<()>) -> Result<()> {
    // hip-rt starts threads, but only this one calls MPI.
    let (universe, _) =
        mpi::initialize_with_threading(Threading::Funneled).context("cannot start MPI")?;
    let world = universe.world();
    check_launch(&world)?;
    match panic::catch_unwind(AssertUnwindSafe(|| work(&world))) {
        Ok(Ok(())) => {
            // Open MPI 4.1's mpirun can hang or crash if one rank aborts while another finalizes.
            world.barrier();
            return Ok(());
        }
        Ok(Err(error)) => {
            crate::common::complain(format_args!("error: rank {}: {error:#}", world.rank()))
        }
        Err(_already_printed) => {}
    }
    world.abort(1)
}

/// Refuses to run as one of many lone ranks, each of which would do all the work and save it.
fn check_launch(world: &SimpleCommunicator) -> Result<()> {
    let started = ["OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "SLURM_STEP_NUM_TASKS"]
        .into_iter()
        .find_map(|name| std::env::var(name).ok()?.parse::<u32>().ok());
    match started {
        Some(started @ 2..) if world.size() == 1 => bail!(
            "the launcher started {started} ranks, but MPI sees this one alone: \
             use `srun --mpi=pmix`, or the mpirun of the MPI that this program was built with"
        ),
        _ => Ok(()),
    }
}

/// The part of `0..len` that belongs to `rank`. If there is too little, the last ranks get none.
pub fn share(len: usize, rank: i32, ranks: i32) -> Range<usize> {
    let (each, extra) = (len / ranks as usize, len % ranks as usize);
    let start = |rank: usize| rank * each + rank.min(extra);
    start(rank as usize)..start(rank as usize + 1)
}
