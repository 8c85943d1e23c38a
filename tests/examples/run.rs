//! Starts an example and reads how it ended.

use std::process::{Command, Output, Stdio};

use serde_json::Value;

/// The example `name`. Cargo and the bundle both keep `examples/` beside the folder of the tests.
pub fn example(name: &str) -> Command {
    let test = std::env::current_exe().unwrap();
    let path = test.ancestors().nth(2).unwrap().join("examples").join(name);
    assert!(path.exists(), "{path:?} is missing: run `cargo build --examples`");
    Command::new(path)
}

/// Runs a command that must succeed, and returns its standard output.
#[track_caller]
pub fn succeeds(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    assert!(status.success(), "{command:?}: {status}\n{}", String::from_utf8_lossy(&stderr));
    String::from_utf8(stdout).unwrap()
}

/// Runs a command that must succeed with `--json`, and returns the one value that it prints.
#[track_caller]
pub fn json(command: &mut Command) -> Value {
    serde_json::from_str(&succeeds(command.arg("--json"))).unwrap()
}

/// Runs a command that must exit with an error that holds `cause`, and returns its standard output.
#[track_caller]
pub fn fails(command: &mut Command, cause: &str) -> String {
    let Output { status, stdout, stderr } = command.output().unwrap();
    let stderr = String::from_utf8_lossy(&stderr);
    // 2 is the code for a bad argument. A panic gives 101, and a signal none.
    assert!(matches!(status.code(), Some(1 | 2)), "{command:?}: {status}\n{stderr}");
    assert!(stderr.contains(cause), "{command:?}: no {cause:?} in\n{stderr}");
    String::from_utf8(stdout).unwrap()
}

/// A pipe that nothing reads: `true` has exited before the example starts.
pub fn closed_pipe() -> Stdio {
    let mut reader = Command::new("true").stdin(Stdio::piped()).spawn().unwrap();
    let closed = reader.stdin.take().unwrap();
    reader.wait().unwrap();
    closed.into()
}
