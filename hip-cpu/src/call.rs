//! What every call goes through.

use crate::fault::{self, report};
use crate::settings::SETTINGS;
use crate::status::{Result, Status};
use crate::thread::LAST_ERROR;
use crate::{hazard, leaks};
use std::sync::atomic::{AtomicU64, Ordering};

/// Runs a call that a faulted device refuses.
pub fn call(name: &str, body: impl FnOnce() -> Result) -> Status {
    call_despite_fault(name, || fault::check().and_then(|()| body()))
}

pub fn call_despite_fault(name: &str, body: impl FnOnce() -> Result) -> Status {
    let status = admit(name).and_then(|()| body()).err().unwrap_or(Status::SUCCESS);
    if ![Status::SUCCESS, Status::NOT_READY].contains(&status) {
        LAST_ERROR.set(status);
    }
    status
}

/// Whether the call may do its work.
fn admit(name: &str) -> Result {
    hazard::enter_runtime();
    leaks::report_at_exit();
    Status::NOT_INITIALIZED.unless(SETTINGS.valid)?;
    if is_chosen_to_fail(name) {
        let allocates = name.contains("Malloc");
        return Err(if allocates { Status::OUT_OF_MEMORY } else { Status::UNKNOWN });
    }
    Status::NO_DEVICE.unless(SETTINGS.devices > 0)
}

/// Counts the call, and says whether `HIP_CPU_FAIL_CALL` means it.
pub fn is_chosen_to_fail(name: &str) -> bool {
    static COUNT: AtomicU64 = AtomicU64::new(0);
    let Some(failure) = &SETTINGS.failure else {
        return false;
    };
    let counts = failure.function.as_deref().is_none_or(|function| function == name);
    let chosen = counts && COUNT.fetch_add(1, Ordering::Relaxed) + 1 == failure.number;
    if chosen {
        report(format_args!("failing call {}: {name}", failure.number));
    }
    chosen
}
