use std::collections::BTreeMap;

use serde::Serialize;

use crate::library::Library;
use crate::machine::Node;
use crate::problem::{Problem, Stops};

/// All that the doctor found. The fields are the keys of the JSON output.
#[derive(Debug, Default, Serialize)]
pub struct Report {
    /// `None` if `HIP_PLATFORM` is misspelt.
    pub platform: Option<&'static str>,
    pub toolkit: &'static str,
    pub root: Option<String>,
    pub reason: Option<String>,
    pub version: Option<String>,
    pub compiler: Option<String>,
    pub targets: Vec<String>,
    pub targets_reason: Option<String>,
    pub probe_compiled: bool,
    /// The HIP library that a new build loads.
    pub runtime: Option<String>,
    /// The HIP library that the binary named by `--program` loads.
    pub program_runtime: Option<String>,
    pub nodes: Vec<Node>,
    pub variables: BTreeMap<&'static str, String>,
    /// `None` if the runtime was not asked, or gave no answer.
    pub cards: Option<Vec<Card>>,
    pub libraries: Vec<Library>,
    pub problems: Vec<Problem>,
}

/// A card as the runtime describes it.
#[derive(Debug, Serialize)]
pub struct Card {
    pub name: String,
    pub target: String,
    pub compute_units: u32,
    pub wave_width: u32,
    /// In bytes.
    pub memory: u64,
    /// Whether the probe kernel gave the right results on it.
    pub probe_passed: bool,
}

impl Report {
    pub fn is_healthy(&self) -> bool {
        self.problems.iter().all(|problem| problem.stops == Stops::Nothing)
    }
}
