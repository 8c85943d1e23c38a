//! Explains whether this machine can build and run HIP programs, and how to fix it.
//!
//! The doctor links no HIP library. Whatever needs one runs in a child process with a time limit,
//! so a runtime that is missing, aborts or hangs ends up in the report.

mod access;
mod child;
mod examine;
mod library;
mod loader;
mod machine;
mod probe;
mod problem;
mod report;
mod symptom;
mod text;

use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::process::ExitCode;

use clap::Parser;

/// Explains whether this machine can build and run HIP programs, and how to fix it.
///
/// The exit code is 1 if a problem would stop a build or a run.
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// Print one JSON object
    #[arg(long)]
    json: bool,

    /// Check only what a build needs, as on a login node
    #[arg(long)]
    build_only: bool,

    /// Also check the libraries that this binary of yours would load
    #[arg(long, value_name = "FILE")]
    program: Option<PathBuf>,

    /// How long each probe may run
    #[arg(long, value_name = "SECONDS", default_value_t = 60)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    timeout: u32,

    /// Read `dev` and `sys` in this folder, for tests
    #[arg(long, hide = true, default_value = "/")]
    machine: PathBuf,
}

fn main() -> ExitCode {
    let arguments = Arguments::parse();
    let report = examine::examine(&arguments);
    let text = if arguments.json {
        serde_json::to_string_pretty(&report).expect("a report holds only text and numbers") + "\n"
    } else {
        report.to_string()
    };
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != ErrorKind::BrokenPipe => {
            eprintln!("hip-doctor: cannot write the report: {error}");
            ExitCode::FAILURE
        }
        _ => ExitCode::from(u8::from(!report.is_healthy())),
    }
}
