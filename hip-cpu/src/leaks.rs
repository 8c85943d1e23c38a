//! The list of what is still alive at exit.

use crate::fault::report;
use crate::handles::Handles;
use crate::{memory, module, rtc, work};

pub fn report_at_exit() {
    // SAFETY: the handler uses only statics that are never dropped.
    unsafe { libc::atexit(report_leaks) };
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
