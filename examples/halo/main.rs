//! A 2-D Jacobi stencil on many cards, which hides the exchange of halos behind the interior.
//!
//! ```sh
//! cargo build --release --features mpi --example halo
//! mpirun -n 4 target/release/examples/halo
//! ```
//!
//! Each rank owns a strip of columns, and keeps it inside a frame one cell wide. The frame's sides
//! are the halo: copies of the neighbours' edge columns, or the grid's fixed border.
//!
//! ```text
//! column   0      1      2 .. width-1    width   width+1
//!          halo   edge   interior        edge    halo
//! ```

#[path = "../common/mod.rs"]
mod common;
mod grid;
#[path = "../common/ranks.rs"]
mod ranks;

mod kernels {
    hip_rt::include_kernels!("halo");
}

use std::mem;
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::Result;
use clap::Parser;
use hip_rt::{Device, DeviceMatrix, HostBuffer, Stream};
use mpi::point_to_point::send_receive_into;
use mpi::topology::{Process, SimpleCommunicator};
use mpi::traits::Communicator;

use grid::Grid;

fn main() -> ExitCode {
    let grid = Grid::parse();
    common::exit(ranks::run(|world| run(world, &grid)))
}

fn run(world: &SimpleCommunicator, grid: &Grid) -> Result<()> {
    let stream = Device::for_local_rank()?.stream()?;
    let (cells, time) = solve(&stream, world, grid)?;
    grid.check_and_report(world, stream.device(), &cells, time)
}

/// Runs all steps on this rank's strip, and returns its cells.
fn solve(stream: &Stream, world: &SimpleCommunicator, grid: &Grid) -> Result<(Vec<f32>, Duration)> {
    let strip = ranks::share(grid.cols(), world.rank(), world.size());
    let (rows, width) = (grid.rows(), strip.len());
    if width == 0 {
        return Ok(Default::default());
    }
    let mut current = stream.zeros_2d(rows + 2, width + 2)?;
    let mut next = stream.zeros_2d(rows + 2, width + 2)?;
    current.copy_from_host(&grid.start(strip.clone()))?;
    next.copy_from(&current)?;

    let link = |exists: bool, rank| {
        let link = || Link::new(stream, world.process_at_rank(rank), rows + 2);
        (exists && !grid.no_exchange).then(link).transpose()
    };
    let mut links = [
        link(strip.start > 0, world.rank() - 1)?,
        link(strip.end < grid.cols(), world.rank() + 1)?,
    ];

    let clock = Instant::now();
    for _ in 0..grid.steps {
        step(&mut current, &mut next, &mut links, world.rank())?;
        mem::swap(&mut current, &mut next);
    }
    stream.synchronize()?;
    let time = clock.elapsed();
    Ok((current.block(1..=rows, 1..=width)?.to_vec()?, time))
}

/// Brings the halo of `current` up to date, and computes `next` from it.
fn step(
    current: &mut DeviceMatrix<f32>,
    next: &mut DeviceMatrix<f32>,
    [left, right]: &mut [Option<Link>; 2],
    rank: i32,
) -> hip_rt::Result<()> {
    let width = current.cols() - 2;

    // Three views that share no cell, so one side can read while the other writes.
    let (mut left_halo, mut rest) = current.split_cols_mut(1)?;
    let (own, mut right_halo) = rest.split_cols_mut(width)?;
    let mut next_own = next.block_mut(.., 1..=width)?;
    let mut sides = [
        (left, own.block(.., ..1)?, &mut left_halo),
        (right, own.block(.., width - 1..)?, &mut right_halo),
    ];
    // Odd ranks start on the right, so that all pairs talk at the same time.
    sides.rotate_left(rank as usize % 2);

    own.stream().overlap(
        // The interior needs no halo. Its kernel is queued first, and runs during the exchange.
        |_| relax(&own, &mut next_own),
        |_| {
            sides.into_iter().try_for_each(|(link, edge, halo)| match link {
                Some(link) => link.exchange(&edge, halo),
                None => Ok(()),
            })
        },
    )?;

    // What is queued now follows both sides, so the edges see the new halo.
    for edge in [1, width] {
        let from = current.block(.., edge - 1..=edge + 1)?;
        let mut to = next.block_mut(.., edge - 1..=edge + 1)?;
        relax(&from, &mut to)?;
    }
    Ok(())
}

/// One Jacobi step between two views of one shape, for all cells but the outermost.
fn relax(from: &DeviceMatrix<f32>, to: &mut DeviceMatrix<f32>) -> hip_rt::Result<()> {
    if from.cols() < 3 {
        return Ok(());
    }
    let mut inside = to.block_mut(1..from.rows() - 1, 1..from.cols() - 1)?;
    kernels::jacobi(from, &mut inside)
}

/// The way to a neighbouring rank. MPI sees only host memory, so it need not be GPU-aware.
struct Link<'a> {
    neighbour: Process<'a>,
    outgoing: HostBuffer<f32>,
    incoming: HostBuffer<f32>,
}

impl<'a> Link<'a> {
    fn new(stream: &Stream, neighbour: Process<'a>, rows: usize) -> hip_rt::Result<Self> {
        Ok(Self { neighbour, outgoing: stream.pinned(rows)?, incoming: stream.pinned(rows)? })
    }

    /// Sends the column `edge`, and receives the column `halo`.
    fn exchange(
        &mut self,
        edge: &DeviceMatrix<f32>,
        halo: &mut DeviceMatrix<f32>,
    ) -> hip_rt::Result<()> {
        let Self { neighbour, outgoing, incoming } = self;
        // A strided copy packs the column. `read` and `write` wait for their own buffer's
        // copies, and not for the interior.
        outgoing.matrix_mut(edge.rows(), 1)?.copy_from(edge)?;
        send_receive_into(&outgoing.read()?[..], neighbour, &mut incoming.write()?[..], neighbour);
        let received = incoming.matrix(edge.rows(), 1)?;
        halo.copy_from(&received)
    }
}
