//! Random programs of safe calls, on several threads, streams and devices, against a plain model
//! on the host. Every element that the host reads is compared.
//!
//! `MODEL_OPERATIONS` sets the length and `MODEL_SEED` the program. `MODEL_SECONDS` sets the
//! length of the soak.

mod memory;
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
fn model(reorder: &str) {
    let output = in_child_with(&[("HIP_CPU_DEVICES", "2"), ("HIP_CPU_SEED", reorder)], || {
        let commons = Commons::new(true).unwrap();
        run(&commons, setting("MODEL_SEED", 1), setting("MODEL_OPERATIONS", 20_000));
        commons.check().unwrap();
    });
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}

#[test]
fn random_programs_match_the_model() {
    model("");
}

#[test]
#[cfg_attr(not(hip_cpu), ignore = "only hip-cpu reorders streams on request")]
fn random_programs_match_the_model_with_streams_reordered() {
    model(&setting("MODEL_SEED", 1).to_string());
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
