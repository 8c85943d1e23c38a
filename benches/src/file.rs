//! The rowsum example on a cached file, beside NumPy and PyTorch.

use std::io::Write;
use std::process::Command;

use anyhow::{Context, Result, ensure};
use serde::Deserialize;

use crate::Bench;
use crate::report::{Case, OURS, Times};
use crate::timing::median;

#[derive(Deserialize)]
struct Rowsum {
    open_to_sums_us: f64,
    verified: bool,
}

pub fn run(bench: &mut Bench) -> Result<()> {
    // Its places in cargo's target folder and in a bundle.
    let program = std::env::current_exe()?;
    let places =
        ["examples/rowsum", "../examples/rowsum"].map(|place| program.with_file_name(place));
    let Some(rowsum) = places.iter().find(|place| place.is_file()) else {
        eprintln!("the file is left out: build the rowsum example in the same profile first");
        return Ok(());
    };

    let side = (bench.bytes / 4).isqrt();
    let mut values = bench.stream.zeros::<f32>(side * side)?;
    hip_kernels::fill_uniform(&mut values, 1)?;
    let mut file = tempfile::Builder::new().suffix(".npy").tempfile()?;
    let header = format!("{{'descr': '<f4', 'fortran_order': False, 'shape': ({side}, {side}), }}");
    // Version 1.0, with a header of 118 bytes.
    file.write_all(b"\x93NUMPY\x01\x00\x76\x00")?;
    writeln!(file, "{header:<117}")?;
    file.write_all(hip_rt::bytemuck::cast_slice(&values.to_vec()?))?;

    let sample = |_| -> Result<f64> {
        let output = Command::new(rowsum).arg("--json").arg("--input").arg(file.path()).output()?;
        let rowsum: Rowsum = serde_json::from_slice(&output.stdout).with_context(|| {
            format!("rowsum failed: {}", String::from_utf8_lossy(&output.stderr))
        })?;
        ensure!(rowsum.verified, "rowsum's sums are wrong");
        Ok(rowsum.open_to_sums_us)
    };
    let mut us = Times::from([(OURS, median((0..3).map(sample).collect::<Result<_>>()?))]);
    if let Some(torch) = &mut bench.torch {
        us.insert("NumPy and PyTorch", torch.time("file", &file.path())?);
    }
    bench.report.add(Case {
        bytes: Some(side * side * 4),
        ..Case::new("rowsum --input, from open to sums", us)
    })
}
