//! The report as people read it.

use std::fmt::{Display, Formatter, Result};

use crate::library::Library;
use crate::machine::Node;
use crate::problem::{Problem, Stops};
use crate::report::{Card, Report};

impl Display for Report {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        row(f, "Platform", self.platform)?;
        row(f, "Toolkit", [self.toolkit])?;
        row(f, "Root", &self.root)?;
        row(f, "Because", &self.reason)?;
        row(f, "Version", &self.version)?;
        row(f, "Compiler", &self.compiler)?;
        let targets = |reason| format!("{} ({reason})", self.targets.join(" "));
        row(f, "Targets", self.targets_reason.as_ref().map(targets))?;
        row(f, "Probe", self.probe_compiled.then_some("compiled"))?;
        row(f, "Runtime", &self.runtime)?;
        row(f, "Program", &self.program_runtime)?;
        let variables = self.variables.iter();
        let variables = variables.map(|(name, value)| format!("{name}={value:?}"));
        row_or_none(f, "Variables", &variables.collect::<Vec<_>>())?;
        row_or_none(f, "Nodes", &self.nodes)?;
        if let Some(cards) = &self.cards {
            row_or_none(f, "Cards", cards)?;
        }
        row(f, "Libraries", &self.libraries)?;
        for problem in &self.problems {
            write!(f, "\n{problem}")?;
        }
        if self.problems.is_empty() {
            writeln!(f, "\nNo problems found.")?;
        }
        Ok(())
    }
}

/// Writes a line for each item, the first of them under `label`.
fn row(f: &mut Formatter<'_>, mut label: &str, items: impl IntoIterator<Item: Display>) -> Result {
    for item in items {
        writeln!(f, "{label:<11}{item}")?;
        label = "";
    }
    Ok(())
}

fn row_or_none(f: &mut Formatter<'_>, label: &str, items: &[impl Display]) -> Result {
    match items {
        [] => row(f, label, ["none"]),
        _ => row(f, label, items),
    }
}

impl Display for Node {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let outcome = self.error.as_deref().unwrap_or("opens");
        write!(f, "{} (mode {}, ", self.path, self.mode)?;
        write!(f, "group {}): {outcome}", self.group)
    }
}

impl Display for Card {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        write!(
            f,
            "{}, {}, {} compute units, waves of {}, {:.0} GiB: the probe {}",
            self.name,
            self.target,
            self.compute_units,
            self.wave_width,
            self.memory as f64 / f64::from(1 << 30),
            if self.probe_passed { "passed" } else { "failed" },
        )
    }
}

impl Display for Library {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let outcome = match self.call_passed {
            Some(true) => "one call passed",
            Some(false) => "one call failed",
            None => "opens",
        };
        match &self.file {
            Some(file) => write!(f, "{}, {file}: {outcome}", self.name),
            None => write!(f, "{}", self.error.as_deref().unwrap_or_default()),
        }
    }
}

impl Display for Problem {
    fn fmt(&self, f: &mut Formatter<'_>) -> Result {
        let heading = match self.stops {
            Stops::Build => "Stops a build",
            Stops::Run => "Stops a run",
            Stops::Nothing => "Warning",
        };
        let cause = self.cause.replace('\n', "\n    ");
        writeln!(f, "{heading} [{}]: {cause}", self.id)?;
        writeln!(f, "  Cure: {}", self.cure)
    }
}
