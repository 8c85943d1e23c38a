//! Runs the toolkit's programs with their output captured.

use std::process::Command;

use crate::{Error, Result};

/// What a successful program printed.
#[derive(Debug)]
pub struct Printed {
    /// Its standard output.
    pub stdout: String,
    /// Its standard error.
    pub stderr: String,
}

/// Runs `command` to its end. On failure, the error holds all that it printed.
pub fn run(command: &mut Command) -> Result<Printed> {
    let program = command.get_program().into();
    let output = match command.output() {
        Ok(output) => output,
        Err(source) => return Err(Error::Spawn { program, source }),
    };
    let stdout = String::from_utf8_lossy(&output.stdout).into_owned();
    let stderr = String::from_utf8_lossy(&output.stderr).into_owned();
    if output.status.success() {
        return Ok(Printed { stdout, stderr });
    }
    let words = std::iter::once(command.get_program()).chain(command.get_args());
    let words: Vec<_> = words.map(|word| word.to_string_lossy()).collect();
    Err(Error::Failed {
        program,
        status: output.status,
        output: (stderr + &stdout).trim_end().to_owned(),
        command: words.join(" "),
    })
}
