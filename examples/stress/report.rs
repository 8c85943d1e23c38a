//! The rates, as a table or as JSON.

use anyhow::Result;
use hip_rt::Device;
use serde::Serialize;

use crate::arguments::Test;
use crate::common::print;
use crate::trial::Trial;

#[derive(Serialize)]
pub struct Report {
    platform: &'static str,
    device: &'static str,
    index: usize,
    tests: Vec<Outcome>,
}

#[derive(Serialize)]
struct Outcome {
    name: String,
    rounds: u64,
    rate: f64,
    unit: &'static str,
}

impl Report {
    pub fn new(device: Device) -> Self {
        let (name, index) = (&device.properties().name, device.index());
        Self { platform: hip_rt::PLATFORM, device: name, index, tests: Vec::new() }
    }

    pub fn card(&self) -> String {
        format!("device {} ({}, platform {})", self.index, self.device, self.platform)
    }

    pub fn add(&mut self, test: Test, trial: &Trial, unit: &'static str) {
        let (rounds, rate) = (trial.rounds, trial.rate());
        self.tests.push(Outcome { name: test.to_string(), rounds, rate, unit });
    }

    /// A mismatch ends the run before this, so a report that is printed is a verified one.
    pub fn print(&self, json: bool) -> Result<()> {
        if json {
            let mut object = serde_json::to_value(self)?;
            object["verified"] = true.into();
            return print(object);
        }
        for Outcome { name, rounds, rate, unit } in &self.tests {
            print(format_args!("{name:<10} {rate:>10.1} {unit:<18} {rounds:>6} rounds"))?;
        }
        print(format_args!("Every result on {} was right.", self.card()))
    }
}
