//! The command line, the progress and the report.

use std::io::{IsTerminal, stderr};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use clap::Parser;
use clap::builder::RangedU64ValueParser;
use hip_npy::{Dtype, Writer};

use crate::common::{self, Progress};

/// Solves the five-point Laplacian with a right-hand side of ones, by conjugate gradients.
#[derive(Parser)]
#[command(name = "cg")]
pub struct Job {
    /// The side of the grid.
    #[arg(long, value_name = "N", default_value_t = 256, value_parser = RangedU64ValueParser::<usize>::new().range(1..=1 << 24))]
    pub size: usize,
    /// Stop when the residual's norm is this fraction of the right-hand side's.
    #[arg(long, value_name = "T", default_value_t = 1e-8, value_parser = tolerance, allow_negative_numbers = true)]
    pub tolerance: f64,
    /// Save the solution, as an N x N array.
    #[arg(long, value_name = "X.npy")]
    pub output: Option<PathBuf>,
    /// Print one JSON object.
    #[arg(long)]
    json: bool,
}

fn tolerance(text: &str) -> Result<f64, &'static str> {
    // The square of a smaller one could underflow.
    let number = text.parse().ok().filter(|number| (1e-100..=f64::MAX).contains(number));
    number.ok_or("it must be a number of at least 1e-100")
}

impl Job {
    pub fn create_output(&self) -> hip_rt::Result<Option<Writer>> {
        self.output
            .as_ref()
            .map(|path| Writer::create(path, Dtype::F64, &[self.size; 2]))
            .transpose()
    }

    /// The residual rises before it falls, so this counts towards a rough number of iterations.
    pub fn progress(&self) -> Progress {
        let expected = self.size as f64 * (1.0 - self.tolerance.log10() / 8.0);
        Progress::new("iterating", expected as usize, self.size >= 1000 && !stderr().is_terminal())
    }

    pub fn report(
        &self,
        iterations: u64,
        squares: [f64; 2],
        time: Duration,
        aside: bool,
    ) -> Result<()> {
        let [residual, true_residual] = squares.map(|square| square.sqrt() / self.size as f64);
        let each = time.as_secs_f64() * 1e6 / iterations.max(1) as f64;
        let line = match self.json {
            true => serde_json::json!({
                "iterations": iterations, "residual": residual, "true_residual": true_residual,
                "microseconds_per_iteration": each, "platform": hip_rt::PLATFORM,
            })
            .to_string(),
            false => format!(
                "{iterations} iterations of {each:.1} µs on {}; residual {residual:.3e}, recomputed {true_residual:.3e}",
                hip_rt::PLATFORM
            ),
        };
        if !aside {
            return common::print(line);
        }
        common::complain(line);
        Ok(())
    }
}
