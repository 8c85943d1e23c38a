//! Recognises what runtimes and the dynamic loader print when the set-up is at fault.

use crate::child::Outcome;
use crate::problem::{Problem, Stops};

struct Symptom {
    id: &'static str,
    /// Any one of these in the output marks it.
    marks: &'static [&'static str],
    cure: &'static str,
}

const SYMPTOMS: &[Symptom] = &[
    Symptom {
        id: "missing-library",
        marks: &["cannot open shared object file", "=> not found"],
        cure: "load the module that the program was built with, or rebuild it here, which \
               records where this machine's toolkit is",
    },
    Symptom {
        id: "other-toolkit",
        marks: &["version `hip_", "undefined symbol: hip", "undefined symbol: __hip"],
        cure: "rebuild with the toolkit of this machine: ROCm's binaries do not run on DTK, nor \
               those of a newer release on an older one",
    },
    Symptom {
        id: "old-glibc",
        marks: &["version `GLIBC_", "version `GLIBCXX_", "version `CXXABI_"],
        cure: "build on the cluster itself, and load the same GCC module to run as to build",
    },
    Symptom {
        id: "comgr",
        marks: &["load comgr library error"],
        cure: "source the toolkit's env.sh: the runtime needs libamd_comgr, from the toolkit's \
               lib64 or the driver's /opt/hyhal/lib, and some modules list neither",
    },
    Symptom {
        id: "mixed-headers",
        marks: &["DeviceGetAttribute"],
        cure: "the headers do not match the runtime, and DTK numbers its attributes unlike ROCm: \
               load one toolkit's module only, and take other HIP folders out of CXXFLAGS",
    },
    Symptom {
        id: "launch-bounds",
        marks: &["larger than launch bounds"],
        cure: "take --gpu-max-threads-per-block out of hipcc's wrapper and \
               HIPCC_COMPILE_FLAGS_APPEND, or give each kernel __launch_bounds__",
    },
    Symptom {
        id: "memory-fault",
        marks: &["VMFault", "Memory access fault", "ErrorIllegalAddress"],
        cure: "the probe uses only its own memory, so suspect the card or the driver: try another \
               node and another toolkit version, and tell the administrator",
    },
    Symptom {
        id: "old-driver",
        marks: &["ErrorInsufficientDriver", "ErrorSystemDriverMismatch", "UnsupportedPtxVersion"],
        cure: "load a toolkit that is no newer than the driver, or have the driver updated",
    },
    Symptom {
        id: "card-busy",
        marks: &["ErrorOutOfMemory", "ErrorMemoryAllocation", "ErrorDevicesUnavailable"],
        cure: "another process holds the card or its memory: look with hy-smi, rocm-smi or \
               nvidia-smi",
    },
];

/// The problem that `output` is known to stand for. `what` begins the description of its cause.
pub fn recognise(what: &str, output: &str) -> Option<Problem> {
    let matches = |symptom: &&Symptom| symptom.marks.iter().any(|mark| output.contains(mark));
    let symptom = SYMPTOMS.iter().find(matches)?;
    let cause = format!("{what}:\n{output}");
    Some(Problem::new(symptom.id, Stops::Run, cause, symptom.cure))
}

/// The `id` of a failure that matches no symptom.
pub const UNKNOWN: &str = "probe-failed";

/// What went wrong, if anything, in a probe that was to do `task`.
///
/// A probe that succeeded can have a problem too, since DTK only warns of some.
pub fn diagnose(task: &str, outcome: &Outcome) -> Option<Problem> {
    let Some(status) = outcome.status else {
        return Some(Problem::new(
            "hang",
            Stops::Run,
            format!("{task} did not finish in time"),
            "raise --timeout; if it still hangs, the card or its driver is stuck, so try another \
             node and tell the administrator",
        ));
    };
    let printed = outcome.printed();
    if status.success() {
        let warning = recognise(&format!("{task} gave a warning"), &printed);
        // A runtime's log names every call, so most marks mean nothing after a success.
        return warning.filter(|problem| ["comgr", "launch-bounds"].contains(&problem.id));
    }
    let what = format!("{task} failed ({status})");
    recognise(&what, &printed).or_else(|| {
        Some(Problem::new(
            UNKNOWN,
            Stops::Run,
            format!("{what}:\n{printed}"),
            "try another node, and a toolkit version that suits the driver; on ROCm and DTK, \
             AMD_LOG_LEVEL=3 makes the runtime say more",
        ))
    })
}
