//! The command line, and the matrix that it names.

use anyhow::{Result, bail, ensure};
use hip_npy::{Dtype, Order, Piece, Reader, Writer};
use std::{path::PathBuf, time::Duration, time::Instant};

/// Sums each row of a matrix on the device, and checks every sum on the host.
#[derive(clap::Parser)]
#[command(name = env!("CARGO_CRATE_NAME"), allow_negative_numbers = true)]
pub struct Args {
    #[arg(long, value_name = "R", default_value_t = 10_000, help = "Rows of the random matrix")]
    rows: usize,
    #[arg(long, value_name = "C", default_value_t = 10_000, help = "Columns of the random matrix")]
    cols: usize,
    #[arg(long, value_name = "N", default_value_t = 0, help = "Seed of the random matrix")]
    pub seed: u64,
    /// Sum this 2-D array of integers, floats or bools instead
    #[arg(long, value_name = "A.npy", conflicts_with_all = ["rows", "cols"])]
    input: Option<PathBuf>,
    #[arg(long, value_name = "SUMS.npy", help = "Save the sums, once all have passed the check")]
    pub output: Option<PathBuf>,
    #[arg(long, help = "Print the report as one JSON object")]
    pub json: bool,
    /// Work in pieces that take at most this much device memory, such as 512MiB
    #[arg(long, value_name = "SIZE", value_parser = |size: &str| parse_size::parse_size(size))]
    memory: Option<u64>,
    #[arg(long, help = "Print progress as lines, for a job's log (a terminal always gets a bar)")]
    pub progress: bool,
    #[arg(long, value_name = "ROW", help = "Flip a bit in this row's sum, to see the check fail")]
    pub spoil: Option<usize>,
}

pub struct Job {
    pub args: Args,
    pub file: Option<Reader>,
    pub matrix: Piece,
    pub whole: bool,
    pub dtype: Dtype,
    pub sum_dtype: Dtype,
    pub time_to_open: Duration,
}

impl Job {
    pub fn new(args: Args) -> Result<Self> {
        let (clock, whole) = (Instant::now(), args.input.is_none() && args.memory.is_none());
        let mut file = args.input.as_ref().map(|path| Reader::open(path)).transpose()?;
        let random = || Piece::whole(args.rows, args.cols, Order::C);
        let matrix = file.as_ref().map_or_else(random, |file| file.matrix())?;
        let (rows, dtype) = (matrix.rows().len(), file.as_ref().map_or(Dtype::F32, Reader::dtype));
        let sum_dtype = match dtype.kind() {
            'c' => bail!("the input holds complex numbers, which rowsum does not sum"),
            'f' if dtype.size() <= 4 => Dtype::F32,
            'f' => Dtype::F64,
            'u' => Dtype::U64,
            _ => Dtype::I64,
        };
        if let (Some(file), Dtype::U64) = (&mut file, dtype) {
            file.view_as(Dtype::I64)?; // A wrapping sum has the same bits with and without a sign.
        }
        ensure!(rows <= matrix.len().max(1 << 24), "too big: the limit is 2^24 empty rows");
        ensure!(args.spoil.is_none_or(|row| row < rows), "--spoil needs a row below {rows}");
        ensure!(args.memory.is_none_or(|bytes| bytes >= 16), "--memory needs 16 bytes or more");
        Ok(Self { args, file, matrix, whole, dtype, sum_dtype, time_to_open: clock.elapsed() })
    }

    pub fn output(&self) -> Result<Option<Writer>> {
        let Some(path) = &self.args.output else { return Ok(None) };
        let is_input = self.file.as_ref().is_some_and(|file| file.is_at(path));
        ensure!(!is_input, "cannot write {path:?}: it is the input file");
        Ok(Some(Writer::create(path, self.sum_dtype, &[self.matrix.rows().len()])?))
    }

    /// Cuts the matrix so that any two pieces fit in the memory allowed. An element takes `size`.
    pub fn pieces(&self, free: usize, size: usize) -> Result<impl Iterator<Item = Piece>> {
        let (len, rows) = (self.matrix.len(), self.matrix.rows().len());
        let fits = !self.whole || len.saturating_add(rows) <= free / size;
        ensure!(fits, "the matrix is too big for the {free} bytes free: try --memory 512MiB");
        // Larger pieces are no faster. With a power of two, they rarely differ from run to run.
        let usual = (free / 4).next_power_of_two().min(512 << 20);
        let room = self.args.memory.map_or(usual, |bytes| bytes as usize) / size;
        let max_len = if self.whole || len <= room { len } else { room / 2 };
        Ok(self.matrix.split(max_len, if self.whole { rows } else { super::check::BAND }))
    }
}
