//! The arguments, and the points and first centres that they ask for.

use std::num::NonZeroUsize;
use std::path::PathBuf;

use anyhow::{Result, ensure};
use hip_npy::{Element, load_matrix};
use hip_rt::{Buffer, DeviceMatrix, Stream};

use crate::lloyd::Real;

/// Clusters the rows of a matrix by Lloyd's iterations, until no label changes
#[derive(clap::Parser)]
pub struct Args {
    /// The points, one a row; any type but f32 is read as f64 [default: clusters of its own]
    #[arg(long, value_name = "X.npy")]
    pub input: Option<PathBuf>,
    /// The number of clusters [default: the rows of --init, or 16]
    #[arg(long)]
    k: Option<NonZeroUsize>,
    /// The first centres [default: k of the points, the same on every run]
    #[arg(long, value_name = "CENTRES.npy")]
    init: Option<PathBuf>,
    /// The most iterations
    #[arg(long, value_name = "N", default_value_t = 300)]
    pub iterations: usize,
    /// Where to write each point's label
    #[arg(long, value_name = "LABELS.npy")]
    pub output: Option<PathBuf>,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    /// Print progress as lines, for a job's log
    #[arg(long)]
    pub progress: bool,
}

impl Args {
    fn k(&self) -> usize {
        self.k.map_or(16, usize::from)
    }

    pub fn points<T: Real + Element>(&self, stream: &Stream) -> Result<Buffer<T, 2>> {
        if let Some(path) = &self.input {
            return Ok(load_matrix(stream, path)?);
        }
        let (rows, cols) = (if hip_rt::PLATFORM == "cpu" { 2_000 } else { 1_000_000 }, 64);
        let mut noise = fastrand::Rng::with_seed(0);
        let mut points = Vec::with_capacity(rows * cols);
        for row in 0..rows {
            let mut centre = fastrand::Rng::with_seed(1 + (row % self.k()) as u64);
            points.extend((0..cols).map(|_| T::from(centre.f32() + noise.f32())));
        }
        Ok(stream.upload(&points)?.into_matrix(rows, cols)?)
    }

    pub fn centres<T: Real + Element>(&self, points: &DeviceMatrix<T>) -> Result<Buffer<T, 2>> {
        let (stream, rows, cols) = (points.stream(), points.rows(), points.cols());
        let given = self.init.as_ref().map(|path| load_matrix::<T>(stream, path)).transpose()?;
        let k = given.as_ref().filter(|_| self.k.is_none()).map_or(self.k(), |given| given.rows());
        ensure!(
            cols > 0 && (1..=rows).contains(&k),
            "cannot make {k} clusters of {rows} x {cols} points"
        );
        if let Some(centres) = given {
            let shape = (centres.rows(), centres.cols());
            ensure!(
                shape == (k, cols),
                "--init has the shape {shape:?}, and must have {:?}",
                (k, cols)
            );
            return Ok(centres);
        }
        let chosen = fastrand::Rng::with_seed(0).choose_multiple(0..rows, k);
        let mut centres = stream.zeros_dense(k, cols)?;
        hip_kernels::gather_rows(points, &stream.upload(&chosen)?, T::zero(), &mut centres)?;
        Ok(centres)
    }
}
