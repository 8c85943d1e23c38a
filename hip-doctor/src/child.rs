//! Runs a program that may crash or hang.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

use wait_timeout::ChildExt;

/// How a program ended, and what it printed.
pub struct Outcome {
    /// `None` if it ran out of time.
    pub status: Option<ExitStatus>,
    pub stdout: String,
    pub stderr: String,
}

impl Outcome {
    pub fn succeeded(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }

    /// Both outputs, since runtimes complain on either.
    pub fn printed(&self) -> String {
        format!("{}{}", self.stdout, self.stderr).trim().to_owned()
    }
}

pub fn run(command: &mut Command, limit: Duration) -> io::Result<Outcome> {
    // Files, since a pipe can fill up, or be held open by a grandchild.
    let (stdout, stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    let mut child = command
        .stdin(Stdio::null())
        .stdout(stdout.try_clone()?)
        .stderr(stderr.try_clone()?)
        .spawn()?;
    let status = child.wait_timeout(limit)?;
    if status.is_none() {
        child.kill()?;
        // A process that is stuck in the driver outlives even this signal.
        child.wait_timeout(Duration::from_secs(1))?;
    }
    Ok(Outcome { status, stdout: read(stdout)?, stderr: read(stderr)? })
}

fn read(mut file: File) -> io::Result<String> {
    const MOST: u64 = 1 << 20;
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(MOST).read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
