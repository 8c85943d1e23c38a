//! The command line.

use std::path::PathBuf;

use clap::Parser;

/// Sums each row of a matrix on the device, and checks every sum on the host.
#[derive(Parser)]
#[command(name = env!("CARGO_CRATE_NAME"), allow_negative_numbers = true)]
pub struct Args {
    /// Rows of the random matrix
    #[arg(long, value_name = "R", default_value_t = 10_000, conflicts_with = "input")]
    pub rows: usize,

    /// Columns of the random matrix
    #[arg(long, value_name = "C", default_value_t = 10_000, conflicts_with = "input")]
    pub cols: usize,

    /// Seed of the random matrix
    #[arg(long, value_name = "N", default_value_t = 0)]
    pub seed: u64,

    /// Sum this 2-D array of integers, floats or bools instead
    #[arg(long, value_name = "A.npy")]
    pub input: Option<PathBuf>,

    /// Save the sums, once all have passed the check
    #[arg(long, value_name = "SUMS.npy")]
    pub output: Option<PathBuf>,

    /// Print the report as one JSON object
    #[arg(long)]
    pub json: bool,

    /// Work in pieces that take at most this much device memory, such as 512MiB
    #[arg(long, value_name = "SIZE", value_parser = |size: &str| parse_size::parse_size(size))]
    pub memory: Option<u64>,

    /// Print progress as lines, for a batch job's log (a terminal always gets a bar)
    #[arg(long)]
    pub progress: bool,

    /// Flip a bit in the sum of this row, to see the check fail
    #[arg(long, value_name = "ROW")]
    pub spoil: Option<usize>,
}
