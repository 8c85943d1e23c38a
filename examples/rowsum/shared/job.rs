//! What the user asked for, and how a run ends.

use std::io::Seek;

use anyhow::{Result, bail, ensure};
use hip_rt::{Cause, Device};

use super::args::Args;
use super::npy::{Dtype, Input, Output};
use super::outcome::Outcome;
use super::plan::Shape;
use super::report::Report;
use crate::common;

/// The arguments, and the matrix that they name.
pub struct Job {
    pub args: Args,
    /// None for a random matrix.
    pub input: Option<Input>,
    pub shape: Shape,
    pub dtype: Dtype,
}

impl Job {
    /// Checks the arguments and the input's header. It touches no device and allocates little.
    pub fn new(args: Args) -> Result<Self> {
        let input = args.input.as_deref().map(Input::open).transpose()?;
        let (shape, dtype) = match &input {
            Some(input) => (input.shape, input.dtype),
            None => {
                (Shape { rows: args.rows, cols: args.cols, fortran: false }, Dtype::parse("<f4")?)
            }
        };
        let Shape { rows, cols, .. } = shape;
        ensure!(
            rows == 0
                || rows.checked_mul(cols).and_then(|len| len.checked_mul(dtype.size)).is_some(),
            "a {rows} x {cols} matrix is too big for any memory: its size overflows 64 bits"
        );
        ensure!(args.spoil.is_none_or(|row| row < rows), "--spoil needs a row below {rows}");
        ensure!(args.memory.is_none_or(|bytes| bytes >= 16), "--memory needs 16 bytes or more");
        Ok(Self { args, input, shape, dtype })
    }

    pub fn prepare_output(&self) -> Result<Option<Output>> {
        let prepare = |path| Output::prepare(path, self.args.input.as_deref());
        self.args.output.as_deref().map(prepare).transpose()
    }

    /// Explains a failure to allocate the whole matrix.
    pub fn too_big(&self, device: Device, error: hip_rt::Error) -> anyhow::Error {
        if !matches!(error.cause(), Cause::OutOfMemory { .. } | Cause::TooLarge) {
            return error.into();
        }
        let Shape { rows, cols, .. } = self.shape;
        let needed = rows as f64 * (cols as f64 + 2.0) * self.dtype.size as f64;
        anyhow::Error::from(error).context(format!(
            "a {rows} x {cols} matrix is too big for the device: with its sums it needs {:.1} GB, \
             and {} has {:.1} GB in all (--memory 512MiB sums it in pieces)",
            needed / 1e9,
            device.properties().name,
            device.properties().total_memory as f64 / 1e9,
        ))
    }

    /// Prints the report, fails if a sum was wrong, and only then writes the output.
    pub fn finish(&self, mut outcome: Outcome, output: Option<Output>) -> Result<()> {
        let report = Report { job: self, outcome: &outcome };
        let text = if self.args.json { report.json() } else { report.to_string() };
        if output.as_ref().is_some_and(Output::is_stdout) {
            common::complain(text);
        } else {
            common::print(text)?;
        }
        if let Some(first) = outcome.first_mismatch {
            bail!("{} of the results failed the check, first {first}", outcome.mismatches);
        }
        if let (Some(output), Some(sums)) = (output, &mut outcome.sums) {
            sums.rewind()?;
            output.write(self.dtype.sum, self.shape.rows, sums)?;
        }
        Ok(())
    }
}
