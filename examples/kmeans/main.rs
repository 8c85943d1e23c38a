//! k-means with no kernel of its own. The lesson is in `lloyd.rs`.

#[path = "../common/mod.rs"]
mod common;
mod input;
mod lloyd;

use std::process::ExitCode;
use std::time::Instant;

use anyhow::Result;
use clap::Parser;
use hip_npy::{Dtype, Reader, Writer};
use hip_rt::Device;

use input::Args;
use lloyd::{Lloyd, Real};

fn main() -> ExitCode {
    let args = Args::parse();
    let is_f32 = |path| Reader::open(path).is_ok_and(|file| file.dtype() == Dtype::F32);
    let single = args.input.as_ref().is_none_or(is_f32);
    common::exit(if single { run::<f32>(&args) } else { run::<f64>(&args) })
}

fn run<T: Real + hip_npy::Element>(args: &Args) -> Result<()> {
    let stream = Device::new(0)?.stream()?;
    let points = args.points::<T>(&stream)?;
    let (rows, centres) = (points.rows(), args.centres(&points)?);
    let output = args.output.as_ref().map(|path| Writer::create(path, Dtype::I64, &[rows]));
    let (output, k) = (output.transpose()?, centres.rows());

    let mut lloyd = Lloyd::new(points, centres)?;
    let progress = common::Progress::new("iterating", args.iterations, args.progress);
    let (mut times, mut converged) = (Vec::new(), false);
    while !converged && times.len() < args.iterations {
        let start = Instant::now();
        converged = lloyd.iterate()? == 0;
        times.push(start.elapsed());
        progress.advance(1);
    }
    drop(progress);
    if !converged {
        lloyd.assign()?;
    }

    times.sort();
    let (iterations, inertia) = (times.len(), lloyd.inertia()?);
    let time = times.get(iterations / 2).copied().unwrap_or_default();
    let report = if args.json {
        let seconds_per_iteration = time.as_secs_f64();
        serde_json::json!({"inertia": inertia, "iterations": iterations, "converged": converged,
            "rows": rows, "k": k, "seconds_per_iteration": seconds_per_iteration})
        .to_string()
    } else {
        let end = if converged { "converged" } else { "stopped" };
        format!(
            "{rows} points in {k} clusters {end} after {iterations} iterations of {time:.1?}\ninertia {inertia}"
        )
    };
    common::print_beside(output.as_ref(), report)?;
    if let Some(mut output) = output {
        output.append_slice(&lloyd.labels)?;
        output.finish()?;
    }
    Ok(())
}
