//! Random programs of safe calls, on several threads, streams and devices, against a plain model
//! on the host. Every element that the host reads is compared.
//!
//! The programs also make calls that must be refused, and lend buffers to rayon jobs and to
//! threads that end.
//!
//! `MODEL_OPERATIONS` sets the length and `MODEL_SEED` the program. `MODEL_FAILURES` sets how many
//! programs meet a failed call, and `MODEL_SECONDS` the length of the soak.

mod memory;
mod visitors;
mod work;
mod worker;

use std::time::{Duration, Instant};
use std::{env, fs, thread};

use hip_conformance::in_child_with;
use hip_rt::Device;

use crate::worker::{Commons, Worker};

const THREADS: u64 = 3;

fn setting(name: &str, default: u64) -> u64 {
    env::var(name).map_or(default, |value| value.parse().expect(name))
}

/// Runs one program, with its operations shared among the threads.
fn run(commons: &Commons, seed: u64, operations: u64) {
    thread::scope(|scope| {
        for thread in 0..THREADS {
            let worker = Worker::new(commons, seed * THREADS + thread).unwrap();
            scope.spawn(move || worker.run(operations.div_ceil(THREADS)).unwrap());
        }
    });
}

/// The settings are hip-cpu's; a GPU runs the same programs on the cards that it has.
fn model(settings: &[(&str, &str)]) -> String {
    let output = in_child_with(&[&[("HIP_CPU_DEVICES", "2")], settings].concat(), || {
        let commons = Commons::new(true).unwrap();
        run(&commons, setting("MODEL_SEED", 1), setting("MODEL_OPERATIONS", 20_000));
        commons.check().unwrap();
    });
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{settings:?}: {stderr}");
    stderr.into_owned()
}

#[test]
fn random_programs_match_the_model() {
    model(&[("HIP_CPU_SEED", "")]);
}

#[test]
#[cfg_attr(not(hip_cpu), ignore = "only hip-cpu reorders streams on request")]
fn random_programs_match_the_model_with_streams_reordered() {
    model(&[("HIP_CPU_SEED", &setting("MODEL_SEED", 1).to_string())]);
}

/// Each short program has one call fail: a call that orders or queues work, taken in turn.
#[test]
#[cfg_attr(not(hip_cpu), ignore = "only hip-cpu fails a call on request")]
fn random_programs_survive_a_failed_call() {
    let calls = [
        "hipEventRecord",
        "hipStreamWaitEvent",
        "hipStreamSynchronize",
        "hipMemcpyAsync",
        "hipMemsetAsync",
        "hipLaunchKernel",
        "hipGraphLaunch",
        "hipStreamEndCapture",
        "hipMalloc",
    ];
    let random = &mut fastrand::Rng::with_seed(setting("MODEL_SEED", 1));
    for call in calls.iter().cycle().take(setting("MODEL_FAILURES", 90) as usize) {
        let (seed, failure) = (random.u32(..).to_string(), format!("{call}:{}", random.u32(1..9)));
        let stderr = model(&[
            ("MODEL_SEED", &seed),
            ("MODEL_OPERATIONS", "2000"),
            ("HIP_CPU_SEED", &seed),
            ("HIP_CPU_FAIL_CALL", &failure),
        ]);
        assert!(stderr.contains("failing call"), "seed {seed} never reached {failure}");
    }
}

fn resident_bytes() -> usize {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
    line.trim_end_matches("kB").trim().parse::<usize>().unwrap() << 10
}

#[test]
#[ignore = "runs for MODEL_SECONDS, and needs the card to itself"]
fn a_soak_keeps_memory_flat() {
    let (start, length) = (Instant::now(), Duration::from_secs(setting("MODEL_SECONDS", 60)));
    let (commons, device) = (Commons::new(false).unwrap(), Device::new(0).unwrap());
    let mut samples = Vec::new();
    while start.elapsed() < length {
        run(&commons, samples.len() as u64, 20_000);
        let memory = device.memory().unwrap();
        samples.push([resident_bytes(), memory.total - memory.free]);
    }
    // The first quarter warms the caches.
    let quarter = samples.len() / 4;
    for (index, name) in ["host", "device"].into_iter().enumerate() {
        let peak = |part: &[[usize; 2]]| part.iter().map(|sample| sample[index]).max().unwrap();
        let (early, late) = (peak(&samples[quarter..2 * quarter]), peak(&samples[3 * quarter..]));
        println!("{name}: {early} bytes early, {late} late, in {} rounds", samples.len());
        assert!(late <= early + (4 << 20), "{name} memory grew");
    }
}
