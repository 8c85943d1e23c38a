//! The host side: memory, order, graphs, modules and errors.
//!
//! A test of order queues a slow kernel first, so that a missing wait gives a wrong result.

mod arrays;
mod cache;
mod checks;
mod devices;
mod errors;
mod faults;
mod graphs;
mod host_memory;
mod memory;
mod modules;
mod order;
mod overlap;
mod releases;
mod scale;
mod shared;
mod submit;
mod threads;
mod transfers;

use std::fmt::Display;
use std::process::Output;
use std::sync::mpsc;
use std::thread;
use std::time::Duration;

/// Asserts that a call fails with a message that holds each of `parts`.
#[track_caller]
fn refused<T>(result: Result<T, impl Display>, parts: &[&str]) {
    let message = result.err().expect("the call should fail").to_string();
    for part in parts {
        assert!(message.contains(part), "{part:?} is missing from {message:?}");
    }
}

/// Runs `body` in a child process with these variables, and asserts that it succeeds.
#[track_caller]
fn with_settings(
    settings: &[(&str, &str)],
    body: impl FnOnce() -> hip_rt::Result<()> + Send,
) -> String {
    let Output { status, stderr, .. } =
        hip_conformance::in_child_with(settings, || body().unwrap());
    let stderr = String::from_utf8_lossy(&stderr).into_owned();
    assert!(status.success(), "{status}: {stderr}");
    stderr
}

/// Runs `body` in a child process, which fails if that hangs.
#[track_caller]
fn without_hanging(settings: &[(&str, &str)], body: fn() -> hip_rt::Result<()>) {
    with_settings(settings, || {
        let (sender, outcome) = mpsc::channel();
        let worker = thread::spawn(move || sender.send(body()));
        let outcome = outcome.recv_timeout(Duration::from_secs(120)).expect("it should end");
        worker.join().unwrap().unwrap();
        outcome
    });
}
