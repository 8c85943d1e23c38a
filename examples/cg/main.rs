//! Conjugate gradients for the five-point Laplacian, with a right-hand side of ones.
//!
//! ```sh
//! cargo run --release --example cg -- --size 1024
//! cargo build --release --features mpi --example cg && mpirun -n 4 target/release/examples/cg
//! ```
//!
//! The scalars stay on the device, so the host queues many iterations before it looks at one. The
//! kernels test for convergence themselves, and those queued beyond it change nothing.

#[path = "../common/mod.rs"]
mod common;
mod job;
mod peers;
#[cfg(feature = "mpi")]
#[path = "../common/ranks.rs"]
mod ranks;

mod kernels {
    hip_rt::include_kernels!("cg");
}

use std::process::ExitCode;
use std::time::Instant;

use clap::Parser;
use hip_rt::{Buffer, Result, Stream};

use job::Job;
use peers::Peers;

/// The iterations between two looks. It is even, so that `rr` ends a graph in the buffer in which
/// the next replay expects it.
const BATCH: usize = 16;

fn main() -> ExitCode {
    let job = Job::parse();
    common::exit(peers::run(job.size, |mut peers| solve(&job, &mut peers)))
}

fn solve(job: &Job, peers: &mut Peers) -> anyhow::Result<()> {
    let output = peers.is_first.then(|| job.create_output()).transpose()?.flatten();
    // The norm of the right-hand side is the grid's side.
    let goal = (job.tolerance * job.size as f64).powi(2);
    let stream = peers.stream.clone();
    let mut strip = Strip::new(&stream, peers.rows, job.size, goal)?;

    let progress = peers.is_first.then(|| job.progress());
    let start = Instant::now();
    let graph = peers.is_alone.then(|| stream.capture(|_| strip.batch(peers))).transpose()?;
    while strip.rr.get(0)? > goal {
        match &graph {
            Some(graph) => graph.replay()?,
            None => strip.batch(peers)?,
        }
        progress.iter().for_each(|progress| progress.advance(BATCH));
    }
    let time = start.elapsed();
    drop(progress);

    let (iterations, rr) = (strip.iterations.get(0)?, strip.rr.get(0)?);
    let true_rr = strip.true_rr(peers)?;
    let to_stdout = output.as_ref().is_some_and(|output| output.is_stdout());
    if job.output.is_some() {
        peers.save(&mut strip.x, output)?;
    }
    if peers.is_first {
        job.report(iterations, [rr, true_rr], time, to_stdout)?;
    }
    Ok(())
}

/// One rank's rows of each vector, and its copy of each scalar.
struct Strip {
    rows: usize,
    n: usize,
    goal: f64,
    x: Buffer<f64>,
    r: Buffer<f64>,
    /// Between a row above and a row below: a neighbour's, or the zeros of the boundary.
    p: Buffer<f64>,
    q: Buffer<f64>,
    /// Of a dot product, which the kernel that has the numbers at hand begins.
    terms: Buffer<f64>,
    pq: Buffer<f64>,
    rr: Buffer<f64>,
    next_rr: Buffer<f64>,
    iterations: Buffer<u64>,
}

impl Strip {
    fn new(stream: &Stream, rows: usize, n: usize, goal: f64) -> Result<Self> {
        let (mut r, mut p) = (stream.zeros(rows * n)?, stream.zeros((rows + 2) * n)?);
        hip_kernels::fill(&mut r, 1.0)?;
        p.slice_mut(n..n + r.len())?.copy_from(&r)?;
        let (x, q) = (stream.zeros(r.len())?, stream.zeros(r.len())?);
        let (terms, iterations) = (stream.zeros(rows.div_ceil(8) * n)?, stream.zeros(1)?);
        let (pq, rr, next_rr) =
            (stream.zeros(1)?, stream.upload(&[(n * n) as f64])?, stream.zeros(1)?);
        Ok(Self { rows, n, goal, x, r, p, q, terms, pq, rr, next_rr, iterations })
    }

    fn batch(&mut self, peers: &mut Peers) -> Result<()> {
        let Self { rows, n, goal, ref mut x, ref mut r, ref mut p, ref mut q, .. } = *self;
        let Self { terms, pq, rr, next_rr, iterations, .. } = self;
        for _ in 0..BATCH {
            peers.exchange_edges(p)?;
            kernels::laplacian(p, q, terms, rows, n)?;
            peers.sum(terms, pq)?;
            kernels::residual(rr, pq, goal, q, r, terms, rows, n)?;
            peers.sum(terms, next_rr)?;
            let mut own = p.slice_mut(n..n + x.len())?;
            kernels::advance(rr, pq, next_rr, goal, r, &mut own, x, iterations)?;
            std::mem::swap(rr, next_rr);
        }
        Ok(())
    }

    /// The square of b - A x, from which rounding makes `r` drift. This overwrites all but `x`.
    fn true_rr(&mut self, peers: &mut Peers) -> Result<f64> {
        let Self { rows, n, ref x, ref mut r, ref mut p, ref mut q, ref mut terms, .. } = *self;
        p.slice_mut(n..n + x.len())?.copy_from(x)?;
        peers.exchange_edges(p)?;
        kernels::laplacian(p, q, terms, rows, n)?;
        hip_kernels::fill(r, 1.0)?;
        let one = x.stream().upload(&[1.0])?;
        kernels::residual(&one, &one, 0.0, q, r, terms, rows, n)?;
        peers.sum(terms, &mut self.rr)?;
        self.rr.get(0)
    }
}
