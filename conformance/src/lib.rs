//! What the suite's test programs share. The cases are in `tests/`, their kernels in `kernels/`.

pub mod runtime;

/// Safe launches, which the tests use from another crate.
#[deny(unsafe_code)]
pub mod declarations {
    hip_rt::include_kernels!("declarations");
}

use std::process::{Command, Output};
use std::{env, thread};

/// Marks the child process of [`in_child`].
const CHILD: &str = "HIP_CONFORMANCE_CHILD";

/// Runs `body` in a process of its own, for a case that prints from the device or ruins it.
///
/// The child runs the calling test again, and exits with status 0 if `body` returns. So call this
/// before anything else in a test, and with only one body.
pub fn in_child(body: impl FnOnce() + Send) -> Output {
    in_child_with(&[], body)
}

/// [`in_child`], with these environment variables set for the child.
pub fn in_child_with(variables: &[(&str, &str)], body: impl FnOnce() + Send) -> Output {
    if env::var_os(CHILD).is_some() {
        // Ends the line on which the test harness has printed the test's name.
        println!();
        // On HIP 6.3, `exit` crashes on any thread but the main one that has used HIP.
        let ended = thread::scope(|scope| scope.spawn(body).join());
        std::process::exit(if ended.is_ok() { 0 } else { 101 });
    }
    let thread = thread::current();
    let test = thread.name().filter(|name| *name != "main");
    let test = test.expect("the test harness names each test's thread after the test");
    let program = env::current_exe().expect("the test program has a path");
    let mut child = Command::new(program);
    child
        .args(["--exact", test, "--include-ignored", "--nocapture"])
        .envs(variables.iter().copied())
        .env(CHILD, "1");
    child.output().expect("the test program can start itself")
}
