//! What a run found.

use std::io::Write;
use std::time::Duration;

use anyhow::{Context, Result};
use serde::{Deserialize, Serialize};
use serde_json::Value;
use tempfile::SpooledTempFile;

/// How many rows the report shows.
const SHOWN: usize = 5;

/// The results and times for a range of rows.
#[derive(Default, Serialize, Deserialize)]
pub struct Outcome {
    /// The device of each rank.
    pub devices: Vec<String>,
    pub pieces: usize,
    pub times: Times,
    pub first_sums: Vec<Value>,
    /// `A[i][0]` after the write-back.
    pub first_elements: Vec<Value>,
    pub mismatches: usize,
    pub first_mismatch: Option<String>,
    /// The bytes of all sums, if they are to be saved. Many of them move to a temporary file.
    #[serde(skip)]
    pub sums: Option<SpooledTempFile>,
}

/// Times for all pieces together. Work that was not done has none.
#[derive(Default, Serialize, Deserialize)]
pub struct Times {
    pub fill: Option<Duration>,
    pub sum: Duration,
    pub in_place: Option<Duration>,
    pub plain_loop: Duration,
    /// By the host's clock, from opening the file to having the sums on the host.
    pub open_to_sums: Option<Duration>,
}

impl Outcome {
    pub fn new(device: String, keep_sums: bool) -> Self {
        let sums = keep_sums.then(|| SpooledTempFile::new(64 << 20));
        Self { devices: vec![device], sums, ..Self::default() }
    }

    /// Appends to the sums that are to be saved.
    pub fn keep(&mut self, bytes: &[u8]) -> Result<()> {
        let Some(sums) = &mut self.sums else {
            return Ok(());
        };
        sums.write_all(bytes).with_context(|| {
            format!("cannot keep the sums in {}: set TMPDIR", std::env::temp_dir().display())
        })
    }

    pub fn mismatch(&mut self, describe: impl FnOnce() -> String) {
        self.mismatches += 1;
        self.first_mismatch.get_or_insert_with(describe);
    }

    /// Adds the outcome of the next rank. Ranks work side by side, so the slowest sets each time.
    pub fn merge(&mut self, next: Self) {
        self.devices.extend(next.devices);
        self.pieces += next.pieces;
        self.times = Times {
            fill: self.times.fill.max(next.times.fill),
            sum: self.times.sum.max(next.times.sum),
            in_place: self.times.in_place.max(next.times.in_place),
            plain_loop: self.times.plain_loop.max(next.times.plain_loop),
            open_to_sums: self.times.open_to_sums.max(next.times.open_to_sums),
        };
        extend_shown(&mut self.first_sums, next.first_sums);
        extend_shown(&mut self.first_elements, next.first_elements);
        self.mismatches += next.mismatches;
        self.first_mismatch = self.first_mismatch.take().or(next.first_mismatch);
    }
}

/// Appends values until the report has enough.
pub fn extend_shown(shown: &mut Vec<Value>, more: impl IntoIterator<Item = Value>) {
    shown.extend(more.into_iter().take(SHOWN - shown.len()));
}
