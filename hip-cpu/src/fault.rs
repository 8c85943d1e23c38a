//! Messages, and the error that outlasts a fault on a device.

use crate::status::{Result, Status};
use std::fmt::Display;
use std::io::Write;
use std::sync::OnceLock;

static FAULT: OnceLock<Status> = OnceLock::new();

/// Writes one whole line to stderr.
pub fn report(message: impl Display) {
    let line = format!("hip-cpu: {message}\n");
    // There is nowhere to report a closed stderr.
    let _ = std::io::stderr().write_all(line.as_bytes());
}

/// Reports the process's first fault. From then on no work runs, and calls return `status`.
pub fn raise(status: Status, message: impl Display) {
    FAULT.get_or_init(|| {
        report(message);
        status
    });
}

pub fn check() -> Result {
    FAULT.get().map_or(Ok(()), |&status| Err(status))
}
