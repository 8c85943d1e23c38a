//! The libraries behind hip-blas, hip-fft and hip-comm.
//!
//! A fault in one is only a warning, since it stops no program that does without the library.

use std::ffi::OsStr;
use std::path::Path;
use std::time::Duration;

use hip_build::{Toolkit, Vendor};
use serde::Serialize;

use crate::problem::{Problem, Stops};
use crate::report::Card;
use crate::{probe, symptom};

/// A vendor's library, as a program would find it.
#[derive(Debug, Serialize)]
pub struct Library {
    pub name: &'static str,
    /// The file that opens. `None` if there is an `error`.
    pub file: Option<String>,
    pub error: Option<String>,
    /// Whether one call gave the right result on each kind of card. `None` if none was made.
    pub call_passed: Option<bool>,
}

/// Opens each of the toolkit's libraries in a child process.
pub fn find(toolkit: &Toolkit, program: &Path, limit: Duration) -> Vec<Library> {
    let open = |file: &Path| {
        let outcome = probe::start(program, [file], limit).map_err(|error| error.to_string())?;
        let found = outcome.stdout.lines().find_map(|line| line.strip_prefix("file\t"));
        match outcome.status {
            Some(status) => {
                found.map(str::to_owned).ok_or(format!("{} ({status})", outcome.printed()))
            }
            None => Err("it did not open in time".to_owned()),
        }
    };
    let own = Vendor::ALL.into_iter().filter(|vendor| vendor.platform == toolkit.platform());
    own.map(|vendor| {
        let found = vendor.open(&vendor.folders(toolkit), open);
        Library {
            name: vendor.name,
            error: found.clone().err(),
            file: found.ok(),
            call_passed: None,
        }
    })
    .collect()
}

impl Library {
    /// Makes one call on the first working card of each target. A library has code for some targets
    /// only, and rocBLAS aborts on the others.
    pub fn try_out(&mut self, program: &Path, cards: &[Card], limit: Duration) -> Option<Problem> {
        let (name, file) = (self.name, self.file.as_deref()?);
        let mut targets = Vec::new();
        for (number, card) in cards.iter().enumerate().filter(|(_, card)| card.probe_passed) {
            if targets.contains(&&card.target) {
                continue;
            }
            targets.push(&card.target);
            let number = number.to_string();
            let outcome =
                probe::start(program, [file, name, &number].map(OsStr::new), limit).ok()?;
            self.call_passed = Some(outcome.succeeded());
            if !outcome.succeeded() {
                let problem = symptom::diagnose(&format!("{name} on card {number}"), &outcome)?;
                let cure = cure(name).filter(|_| problem.id == symptom::UNKNOWN);
                let cure = cure.map_or(problem.cure, str::to_owned);
                return Some(Problem::new("library", Stops::Nothing, problem.cause, cure));
            }
        }
        None
    }
}

fn cure(library: &str) -> Option<&'static str> {
    match library {
        "rocBLAS" => Some(
            "it may have no code for this card: load a toolkit that supports the card, or set \
             ROCBLAS_TENSILE_LIBPATH to a folder with its Tensile files",
        ),
        "RCCL" | "NCCL" => {
            Some("NCCL_DEBUG=INFO makes it say more; hip-comm can also run over MPI")
        }
        _ => None,
    }
}
