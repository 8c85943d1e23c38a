//! The examination, from the toolkit to a kernel on each card.

use std::path::Path;
use std::time::Duration;

use hip_build::{Compiler, Error, Kind, Platform, Toolkit};

use crate::child::Outcome;
use crate::machine::Machine;
use crate::probe::{self, Probes};
use crate::problem::{Problem, Stops};
use crate::report::{Card, Report};
use crate::{Arguments, access, library, loader, symptom};

pub fn examine(arguments: &Arguments) -> Report {
    let mut examination = Examination {
        limit: Duration::from_secs(arguments.timeout.into()),
        machine: Machine::read(&arguments.machine),
        report: Report {
            toolkit: Kind::None.name(),
            variables: access::variables(),
            ..Report::default()
        },
    };
    let toolkit = examination.toolkit();
    if let Some(toolkit) = &toolkit {
        let outcome = examination.build_and_run(toolkit, arguments.build_only);
        examination.report.problems.extend(outcome.err());
    }
    if let Some(program) = &arguments.program {
        let who = program.display().to_string();
        match examination.runtime(&who, program, toolkit.as_ref()) {
            Ok(runtime) => examination.report.program_runtime = runtime,
            Err(problem) => examination.report.problems.push(problem),
        }
    }
    Report { nodes: examination.machine.nodes, ..examination.report }
}

/// A step that returns a problem ends the steps that rest on it.
struct Examination {
    limit: Duration,
    machine: Machine,
    report: Report,
}

impl Examination {
    fn toolkit(&mut self) -> Option<Toolkit> {
        let report = &mut self.report;
        let mut describe = |kind: Kind, root: Option<&Path>, reason: &str| {
            report.platform = Some(kind.platform().name());
            report.toolkit = kind.name();
            report.root = root.map(|root| root.display().to_string());
            report.reason = Some(reason.to_owned());
        };
        let toolkit = match Toolkit::find() {
            Ok(toolkit) => toolkit,
            Err(error) => {
                match &error {
                    Error::Incomplete { kind, root, reason, .. } => {
                        describe(*kind, Some(root), reason)
                    }
                    Error::NoToolkit(platform) => report.platform = Some(platform.name()),
                    _ => {}
                }
                report.problems.push(Problem::of_build("toolkit", &error));
                return None;
            }
        };
        describe(toolkit.kind, toolkit.root.as_deref(), &toolkit.reason);
        report.version.clone_from(&toolkit.version);
        report.compiler = Some(toolkit.compiler.display().to_string());
        if toolkit.by_default {
            report.problems.push(Problem::new(
                "cpu-by-default",
                Stops::Nothing,
                "without a toolkit, kernels are built for the CPU",
                "load the DTK, ROCm or CUDA module, or set HIP_PLATFORM=cpu if you mean it",
            ));
        }
        Some(toolkit)
    }

    fn build_and_run(&mut self, toolkit: &Toolkit, build_only: bool) -> Result<(), Problem> {
        let scratch = tempfile::tempdir().map_err(unusable_scratch)?;
        let failed = |error| Problem::of_build("compiler", &error);
        let compiler = Compiler::new(toolkit.clone(), scratch.path()).map_err(failed)?;
        self.report.targets.clone_from(&compiler.targets().names);
        self.report.targets_reason = Some(compiler.targets().reason.clone());
        let probes = probe::build(&compiler, scratch.path()).map_err(failed)?;
        self.report.probe_compiled = true;
        let Some(probes) = probes else { return Ok(()) };
        self.report.libraries = library::find(toolkit, &probes.library, self.limit);
        if build_only { Ok(()) } else { self.run(toolkit, &probes) }
    }

    fn run(&mut self, toolkit: &Toolkit, probes: &Probes) -> Result<(), Problem> {
        let platform = toolkit.platform();
        let listing = self.start(&probes.cards, None)?;
        self.report.runtime = self.runtime("a new build", &probes.cards, Some(toolkit))?;
        match symptom::diagnose("listing the cards", &listing) {
            // Runtimes differ in the status that they give when they cannot reach the driver.
            Some(problem) if problem.id == symptom::UNKNOWN && !self.machine.opens(platform) => {}
            Some(problem) => return Err(problem),
            None => {}
        }
        let mut cards = probe::parse_cards(&listing.stdout);
        let variables = &self.report.variables;
        self.report.problems.extend(if cards.is_empty() {
            access::no_card(platform, &self.machine, variables)
        } else {
            Vec::from_iter(access::stacked(platform, variables, Stops::Nothing))
        });
        for number in 0..cards.len() {
            let outcome = self.start(&probes.kernel, Some(number))?;
            cards[number].probe_passed = outcome.succeeded();
            let problem = match symptom::diagnose(&format!("the probe on card {number}"), &outcome)
            {
                Some(problem) if problem.id == symptom::UNKNOWN => {
                    self.missing_code(platform, &cards, &problem).or(Some(problem))
                }
                other => other,
            };
            self.report.problems.extend(problem);
        }
        for library in &mut self.report.libraries {
            self.report.problems.extend(library.try_out(&probes.library, &cards, self.limit));
        }
        self.report.cards = Some(cards);
        Ok(())
    }

    fn start(&self, probe: &Path, card: Option<usize>) -> Result<Outcome, Problem> {
        let card = card.map(|number| number.to_string());
        probe::start(probe, card, self.limit).map_err(unusable_scratch)
    }

    /// Blames `failure` on the targets if they lack a card's. Any card counts, since old runtimes
    /// abort unless there is code for every one that is visible.
    fn missing_code(
        &self,
        platform: Platform,
        cards: &[Card],
        failure: &Problem,
    ) -> Option<Problem> {
        let built = &self.report.targets;
        let mut needed: Vec<_> = cards.iter().map(|card| bare(&card.target)).collect();
        needed.sort_unstable();
        needed.dedup();
        let missing =
            needed.iter().find(|&&target| !built.iter().any(|name| bare(name) == target))?;
        Some(Problem::new(
            "wrong-target",
            Stops::Run,
            format!(
                "a card is {missing}, but kernels are built for {}, and {}",
                built.join(" "),
                failure.cause
            ),
            format!("set {}={} and rebuild", platform.targets_variable(), needed.join(",")),
        ))
    }

    /// The HIP library that `program` loads, with a problem noted if it is not the toolkit's.
    fn runtime(
        &mut self,
        who: &str,
        program: &Path,
        toolkit: Option<&Toolkit>,
    ) -> Result<Option<String>, Problem> {
        let runtime = loader::runtime_of(program, self.limit)?;
        if let (Some(runtime), Some(toolkit)) = (&runtime, toolkit) {
            self.report.problems.extend(loader::foreign_runtime(who, runtime, toolkit));
        }
        Ok(runtime.map(|runtime| runtime.display().to_string()))
    }
}

/// A target without its features: `gfx906` for `gfx906:xnack-`.
fn bare(target: &str) -> &str {
    target.split_once(':').map_or(target, |(name, _)| name)
}

fn unusable_scratch(error: std::io::Error) -> Problem {
    let folder = std::env::temp_dir();
    Problem::new(
        "unchecked",
        Stops::Run,
        format!("cannot run a probe in {}: {error}", folder.display()),
        "set TMPDIR to a folder in which you may write and run programs",
    )
}
