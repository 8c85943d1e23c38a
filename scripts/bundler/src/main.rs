//! Gathers hip-doctor, the tests, the examples and the benchmarks into a folder for a node that has
//! no cargo. `scripts/bundle` starts it, in the checkout.

mod plan;

use std::ffi::OsString;
use std::fs;
use std::path::Path;
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use cargo_metadata::{Artifact, Message, MetadataCommand};

use plan::{ABOUT, HOST_ONLY, PARTS, Plan};

fn main() -> Result<()> {
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    let (folder, options) = arguments.split_first().context("name a folder")?;
    let folder = Path::new(folder);
    let is_empty = || fs::read_dir(folder).is_ok_and(|mut entries| entries.next().is_none());
    ensure!(
        !folder.exists() || folder.join(ABOUT).is_file() || is_empty(),
        "{} holds something other than a bundle; name a new folder",
        folder.display()
    );

    let workspace = MetadataCommand::new().no_deps().exec()?;
    let packages = workspace.workspace_packages();
    let artifacts = build(options)?;
    let plan = Plan::new(&packages, &artifacts)?;

    fs::create_dir_all(folder).with_context(|| format!("cannot create {}", folder.display()))?;
    fs::write(folder.join(ABOUT), about(options, &plan.left_out)?)?;
    for part in PARTS.map(|part| folder.join(part)).iter().filter(|part| part.exists()) {
        fs::remove_dir_all(part)?;
    }
    output(Command::new("install").arg("scripts/bundle-run").arg(folder.join("run")))?;
    fs::write(folder.join("needs-mpirun.txt"), plan.needs_mpirun.join("\n"))?;
    let mut bytes = 0;
    for (place, program) in &plan.programs {
        let place = folder.join(place);
        output(Command::new("install").args(["-D", "--strip", program.as_str()]).arg(&place))?;
        bytes += place.metadata()?.len();
    }
    let folder = folder.display();
    println!("{} MB in {folder}. On the node with the card, run {folder}/run", bytes / 1_000_000);
    Ok(())
}

fn build(options: &[OsString]) -> Result<Vec<Artifact>> {
    let mut cargo = Command::new("cargo");
    cargo.args(["build", "--all-targets", "--message-format=json-render-diagnostics"]);
    cargo.arg("--workspace").args(HOST_ONLY.map(|package| format!("--exclude={package}")));
    let names_profile = |option: &OsString| option.as_encoded_bytes().starts_with(b"--profile");
    if !options.iter().any(names_profile) {
        cargo.arg("--release");
    }
    let messages = output(cargo.args(options))?;
    let mut artifacts = Vec::new();
    for message in Message::parse_stream(messages.as_bytes()) {
        if let Message::CompilerArtifact(artifact) = message? {
            artifacts.push(artifact);
        }
    }
    Ok(artifacts)
}

/// The head of each report.
fn about(options: &[OsString], left_out: &[String]) -> Result<String> {
    let date = output(Command::new("date").args(["-u", "+%FT%TZ"]))?;
    let options: Vec<_> = options.iter().map(|option| option.to_string_lossy()).collect();
    // A checkout that was copied to a cluster may have no git.
    let git = Command::new("git").args(["describe", "--always", "--dirty"]).output();
    let commit = git.ok().filter(|git| git.status.success()).map(|git| git.stdout);
    Ok(format!(
        "built: {}, with options: {}\ncommit: {}HIP_PLATFORM={}\n{}suites left out: {}\n",
        date.trim(),
        options.join(" "),
        String::from_utf8_lossy(commit.as_deref().unwrap_or(b"unknown\n")),
        std::env::var("HIP_PLATFORM").unwrap_or_default(),
        output(Command::new("rustc").arg("--version"))?,
        left_out.join(" "),
    ))
}

/// What a command prints, if it succeeds.
fn output(command: &mut Command) -> Result<String> {
    let program = command.get_program().to_string_lossy().into_owned();
    let output = command.stderr(Stdio::inherit()).output();
    let output = output.with_context(|| format!("cannot run {program}"))?;
    ensure!(output.status.success(), "{program} failed");
    Ok(String::from_utf8(output.stdout)?)
}
