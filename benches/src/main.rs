//! Times hip-rt and hip-kernels beside their peers. docs/performance.md explains the method.

#[cfg(feature = "algorithms")]
mod algorithms;
mod calls;
mod check;
mod elementwise;
mod file;
mod gemv;
mod libraries;
#[cfg(feature = "algorithms")]
mod maps;
mod report;
#[cfg_attr(not(feature = "cudarc"), path = "no_rival.rs")]
mod rival;
mod segmented;
mod shapes;
mod streaming;
mod sums;
mod timing;
mod torch;
mod transfers;
mod tune;

mod kernels {
    hip_rt::include_kernels!("peers");
}

use std::path::PathBuf;

use anyhow::{Context, Result};
use clap::{Parser, ValueEnum};
use hip_rt::{Device, PLATFORM, Stream};
use serde::Serialize;

use report::Report;
use torch::Torch;

#[derive(Clone, Copy, PartialEq, Serialize, ValueEnum)]
#[serde(rename_all = "lowercase")]
enum Section {
    /// The row sums of a square matrix, also in place and on the host
    Square,
    /// Row sums of f32, over all widths
    Rows,
    /// Column sums of f32, over all widths
    Columns,
    /// Both sums of the other types
    Types,
    /// Both sums of unaligned and pitched views
    Views,
    /// Both sums of views that skip much of each row
    Blocks,
    /// Both sums from 4 KB to 40 MB
    Small,
    /// Fills and add
    Elementwise,
    /// Arithmetic with rows, columns and scalars, casts and normal numbers
    #[cfg(feature = "algorithms")]
    Maps,
    /// Reductions, scans and the other families of hip-kernels
    #[cfg(feature = "algorithms")]
    Algorithms,
    /// gemm and FFT beside the same calls from C++
    Libraries,
    /// Uploads and downloads from 4 bytes up
    Transfers,
    /// Launches, allocation and the other calls
    Calls,
    /// The rowsum example on a file
    File,
}

/// A contender in the section `algorithms`.
#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Peer {
    /// PyTorch's own kernels
    Pytorch,
    /// torch.compile, which takes seconds for each shape
    Compiled,
    /// CUB and cuBLAS, or rocPRIM and rocBLAS
    Vendor,
    /// Only this project
    None,
}

/// Times hip-rt and hip-kernels beside their peers, after checking each result
#[derive(Parser)]
struct Options {
    /// What to run [default: everything, or only `square` on the cpu platform]
    sections: Vec<Section>,
    /// The size of the large arrays
    #[arg(long, default_value_t = 400, value_parser = clap::value_parser!(u16).range(1..=4000))]
    megabytes: u16,
    /// The widths to sweep, in place of the built-in ones
    #[arg(long, value_delimiter = ',')]
    widths: Vec<std::num::NonZeroUsize>,
    /// Draws a dozen more widths to sweep
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Where to write the results as JSON
    #[arg(long, default_value = "bench.json")]
    json: PathBuf,
    /// Leaves PyTorch out
    #[arg(long)]
    no_torch: bool,
    /// Of `algorithms`, only the cases whose names begin so, such as "row scan,transpose f32"
    #[arg(long, value_delimiter = ',')]
    cases: Vec<String>,
    /// The peers in `algorithms`
    #[arg(long, value_delimiter = ',', default_value = "pytorch,compiled,vendor")]
    peers: Vec<Peer>,
    /// Searches the reductions' thresholds for this card, and writes a file for HIP_KERNELS_TUNING
    #[arg(long, value_name = "FILE", num_args = 0..=1, conflicts_with = "sections")]
    #[arg(default_missing_value = "hip-kernels-tuning.toml")]
    tune: Option<PathBuf>,
}

/// What the sections share.
struct Bench {
    stream: Stream,
    /// The size of the large arrays.
    bytes: usize,
    torch: Option<Torch>,
    report: Report,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let sections = match (&options.sections[..], PLATFORM) {
        ([], "cpu") => &[Section::Square],
        ([], _) => Section::value_variants(),
        (chosen, _) => chosen,
    };
    let stream = Device::new(0)?.stream()?;
    let bytes = usize::from(options.megabytes) * 1_000_000;
    let widths = shapes::widths(&options.widths, options.seed, bytes / 4);
    if let Some(path) = &options.tune {
        return tune::run(&stream, bytes, &widths, path);
    }
    let uses_torch = |section: &Section| match section {
        Section::Libraries | Section::Transfers | Section::Calls => false,
        #[cfg(feature = "algorithms")]
        Section::Algorithms => {
            options.peers.iter().any(|peer| matches!(peer, Peer::Pytorch | Peer::Compiled))
        }
        _ => true,
    };
    let wants_torch = !options.no_torch && PLATFORM != "cpu" && sections.iter().any(uses_torch);
    let mut bench = Bench {
        bytes,
        torch: wants_torch.then(Torch::start).flatten(),
        report: Report::new(stream.device())?,
        stream,
    };
    for &section in sections {
        bench.report.begin(section)?;
        match section {
            Section::Elementwise => elementwise::run(&mut bench),
            #[cfg(feature = "algorithms")]
            Section::Algorithms => algorithms::run(&mut bench, &options, &widths),
            #[cfg(feature = "algorithms")]
            Section::Maps => maps::run(&mut bench, &options.widths),
            Section::Libraries => libraries::run(&mut bench),
            Section::Transfers => transfers::run(&mut bench),
            Section::Calls => calls::run(&mut bench),
            Section::File => file::run(&mut bench),
            _ => {
                let shapes = shapes::of(section, bench.bytes, &widths);
                sums::run(&mut bench, &shapes, section == Section::Square)
            }
        }?;
        bench.report.end()?;
        std::fs::write(&options.json, serde_json::to_vec_pretty(&bench.report)?)
            .with_context(|| format!("cannot write {}", options.json.display()))?;
    }
    Ok(())
}
