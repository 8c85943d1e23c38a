//! The list of what is still alive at exit.

use crate::fault::report;
use crate::handles::Handles;
use crate::settings::SETTINGS;
use crate::{memory, module, rtc, work};
use std::sync::Once;

/// Arranges the report, once, if `HIP_CPU_LEAKS` asks for it.
pub fn report_at_exit() {
    static ARRANGED: Once = Once::new();
    if SETTINGS.leaks {
        // SAFETY: the handler uses only statics that are never dropped.
        ARRANGED.call_once(|| _ = unsafe { libc::atexit(report_leaks) });
    }
}

extern "C" fn report_leaks() {
    for allocation in memory::live_allocations() {
        report(format_args!("leaked {allocation}"));
    }
    report_objects(&work::STREAMS);
    report_objects(&work::EVENTS);
    report_objects(&work::GRAPHS);
    report_objects(&work::EXECUTABLES);
    report_objects(&module::MODULES);
    report_objects(&rtc::PROGRAMS);
}

fn report_objects<T>(objects: &Handles<T>) {
    match objects.len() {
        0 => {}
        1 => report(format_args!("leaked 1 {}", objects.noun)),
        count => report(format_args!("leaked {count} {}s", objects.noun)),
    }
}
