//! The command line.

use std::fmt;
use std::time::Duration;

use anyhow::Result;
use clap::{Parser, ValueEnum, value_parser};

/// Loads a card's registers, caches and memory, and checks every result.
#[derive(Parser)]
pub struct Arguments {
    /// How long to run, shared among the five tests
    #[arg(long, value_name = "S", default_value = "10", value_parser = seconds)]
    pub seconds: Duration,
    /// The device memory to test [default: 90% of what is free; on cpu, 64]
    #[arg(long, value_name = "MIB", value_parser = value_parser!(u32).range(1..))]
    pub memory: Option<u32>,
    /// Print one JSON object
    #[arg(long)]
    pub json: bool,
    /// Flip one bit of this test's results on the device, to see the check fail
    #[arg(long, value_name = "TEST")]
    pub inject_fault: Option<Test>,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Test {
    Registers,
    Pressure,
    L1,
    Shared,
    Memory,
}

impl fmt::Display for Test {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.to_possible_value().ok_or(fmt::Error)?.get_name())
    }
}

fn seconds(text: &str) -> Result<Duration> {
    Ok(Duration::try_from_secs_f64(text.parse()?)?)
}
