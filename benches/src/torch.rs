//! PyTorch, in a Python process that runs torch_peer.py and waits between requests.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use anyhow::{Context, Result};
use serde::Serialize;

pub struct Torch {
    python: Child,
    answers: BufReader<ChildStdout>,
}

impl Torch {
    /// `None` unless `python3` has a PyTorch that sees a card.
    pub fn start() -> Option<Self> {
        let torch = Self::spawn();
        if torch.is_none() {
            eprintln!("PyTorch is left out: python3 has none that sees a card");
        }
        torch
    }

    fn spawn() -> Option<Self> {
        let mut command = Command::new("python3");
        command.args(["-c", include_str!("../torch_peer.py")]);
        let mut python = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().ok()?;
        let answers = BufReader::new(python.stdout.take()?);
        let mut torch = Self { python, answers };
        (torch.answer().ok()? == "ready").then_some(torch)
    }

    /// The microseconds that the script's function of this name reports.
    pub fn time(&mut self, work: &str, argument: &impl Serialize) -> Result<f64> {
        let requests = self.python.stdin.as_mut().context("python3 has no input")?;
        writeln!(requests, "{}", serde_json::to_string(&(work, argument))?)?;
        self.answer()?.parse().context("PyTorch gave no time")
    }

    fn answer(&mut self) -> Result<String> {
        let mut line = String::new();
        self.answers.read_line(&mut line)?;
        Ok(line.trim().to_owned())
    }
}

impl Drop for Torch {
    fn drop(&mut self) {
        // This closes its input, which ends it.
        let _ = self.python.wait();
    }
}
