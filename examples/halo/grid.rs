//! The problem: its arguments, its starting values, and its answer from one rank alone.

use std::ops::Range;
use std::time::Duration;

use anyhow::{Result, bail};
use clap::{Parser, value_parser};
use hip_rt::{Device, PLATFORM};
use mpi::topology::SimpleCommunicator;
use mpi::traits::{Communicator, Destination, Source};
use serde_json::json;

use crate::{common, ranks};

/// Keeps a strip within the 2^31 elements that one MPI message can count.
const MAX_SIDE: i64 = 46_340;

/// Smooths a grid by Jacobi steps on many ranks, and checks it against one rank.
#[derive(Parser)]
#[command(name = "halo")]
pub struct Grid {
    /// Rows inside the fixed border
    #[arg(long, default_value_t = 1000, value_parser = value_parser!(u32).range(1..=MAX_SIDE))]
    rows: u32,

    /// Columns inside the fixed border, which the ranks share out
    #[arg(long, default_value_t = 1000, value_parser = value_parser!(u32).range(1..=MAX_SIDE))]
    cols: u32,

    /// Jacobi steps
    #[arg(long, default_value_t = 100, value_parser = value_parser!(u32).range(1..))]
    pub steps: u32,

    /// Print the report as one JSON object
    #[arg(long)]
    json: bool,

    /// Leave out the exchange of halos, to see the check fail
    #[arg(long)]
    pub no_exchange: bool,
}

impl Grid {
    pub fn rows(&self) -> usize {
        self.rows as usize
    }

    pub fn cols(&self) -> usize {
        self.cols as usize
    }

    /// The starting values of some columns and of the frame around them. They are rough
    /// everywhere, so that a stale halo shows at once.
    pub fn start(&self, strip: Range<usize>) -> Vec<f32> {
        let row = |row: usize| {
            (strip.start..strip.end + 2)
                .map(move |col| ((row * row * 31 + col * col * 17) % 97) as f32)
        };
        (0..self.rows() + 2).flat_map(row).collect()
    }

    /// Sends every rank's `cells` to rank 0, which compares them with its own solution.
    pub fn check_and_report(
        &self,
        world: &SimpleCommunicator,
        device: Device,
        cells: &[f32],
        time: Duration,
    ) -> Result<()> {
        if world.rank() != 0 {
            world.process_at_rank(0).send(cells);
            return Ok(());
        }
        let others = (1..world.size()).map(|rank| world.process_at_rank(rank).receive_vec().0);
        let strips = std::iter::once(cells.to_vec()).chain(others);
        let alone = self.solve_alone();
        let mut mismatch = None;
        for (rank, cells) in (0..).zip(strips) {
            let strip = ranks::share(self.cols(), rank, world.size());
            for (index, cell) in cells.into_iter().enumerate() {
                let (row, col) = (index / strip.len(), strip.start + index % strip.len());
                let expected = alone[(row + 1) * (self.cols() + 2) + col + 1];
                if cell != expected && mismatch.is_none() {
                    mismatch = Some(format!(
                        "rank {rank} has {cell} at ({row}, {col}), but one rank gives {expected}"
                    ));
                }
            }
        }
        self.report(world.size(), &device.properties().name, time, mismatch.is_none())?;
        mismatch.map_or(Ok(()), |mismatch| bail!(mismatch))
    }

    /// The whole grid on the host. It adds in the kernel's order, so the bits must be the same.
    fn solve_alone(&self) -> Vec<f32> {
        let pitch = self.cols() + 2;
        let mut current = self.start(0..self.cols());
        let mut next = current.clone();
        let progress = common::progress("checking", self.steps.into());
        for _ in progress.wrap_iter(0..self.steps) {
            for at in (1..=self.rows()).flat_map(|row| row * pitch + 1..(row + 1) * pitch - 1) {
                next[at] = 0.25
                    * ((current[at - pitch] + current[at + pitch])
                        + (current[at - 1] + current[at + 1]));
            }
            std::mem::swap(&mut current, &mut next);
        }
        current
    }

    fn report(&self, ranks: i32, device: &str, time: Duration, verified: bool) -> Result<()> {
        let Self { rows, cols, steps, .. } = *self;
        let step_us = time.as_secs_f64() * 1e6 / f64::from(steps);
        if self.json {
            return common::print(json!({
                "platform": PLATFORM, "device": device, "ranks": ranks,
                "rows": rows, "cols": cols, "steps": steps, "step_us": step_us, "verified": verified,
            }));
        }
        let verdict = if verified {
            "verified: every cell equals that of one rank alone"
        } else {
            "NOT verified"
        };
        common::print(format_args!(
            "platform  {PLATFORM}\ndevice    {device}\nranks     {ranks}\n\
             grid      {rows} x {cols}, {steps} steps of {step_us:.1} µs\n{verdict}"
        ))
    }
}
