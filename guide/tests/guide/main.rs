//! The guide's page and program, and a pipeline made of its parts.

#![forbid(unsafe_code)]

mod page;
mod pipeline;
mod versions;

use std::process::Command;

/// Runs the other tests again where `cpu` has two devices, whose streams run only when something
/// waits for them, in an order that the seed picks. A missing wait then gives a wrong result.
#[test]
#[cfg_attr(not(hip_cpu), ignore = "only `cpu` can pretend devices and shuffle streams")]
fn all_pass_on_two_devices_in_any_order_of_their_work() {
    for seed in ["1", "2", "3", "4", "5"] {
        let output = Command::new(std::env::current_exe().unwrap())
            .args(["--nocapture", "pipeline::", "versions::"])
            .envs([("HIP_CPU_DEVICES", "2"), ("HIP_CPU_SEED", seed), ("HIP_CPU_FAULTS", "1")])
            .output()
            .unwrap();
        let (stdout, stderr) = (&output.stdout, &output.stderr);
        let text = String::from_utf8_lossy(stdout) + String::from_utf8_lossy(stderr);
        assert!(output.status.success(), "seed {seed}: {text}");
        assert!(text.contains("on devices 0 and 1") && text.contains("4 passed"), "{text}");
    }
}
