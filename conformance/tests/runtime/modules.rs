use hip_conformance::runtime::{dawdle, stream};
use hip_rt::{Arg, Cause, Device, Launch, Module, Program, Result};

use crate::{refused, with_settings};

const SOURCE: &str = r#"
#include <hip/hip_runtime.h>
#include "factor.h"
__device__ int offsets[2];
template <class T> __global__ void scale(T* values, T term) {
  values[threadIdx.x] = values[threadIdx.x] * FACTOR * SIGN + term;
}
extern "C" __global__ void __launch_bounds__(64) shift(int* values) {
  extern __shared__ int tile[];
  tile[threadIdx.x] = values[threadIdx.x] + offsets[threadIdx.x];
  __syncthreads();
  values[threadIdx.x] = tile[1 - threadIdx.x];
}
"#;

#[test]
fn a_program_compiles_and_its_module_outlives_its_uses() -> Result<()> {
    let stream = stream()?;
    let program = Program::new(SOURCE).header("factor.h", "#define FACTOR 3").option("-DSIGN=-1");
    let code = program.instance("scale<int>").compile(stream.device())?;
    // SAFETY: the code object is the compiler's own.
    let module = unsafe { Module::load(stream.device(), code.bytes()) }?;
    let (scale, shift) = (module.kernel(code.symbol("scale<int>"))?, module.kernel("shift")?);
    refused(module.kernel("missing"), &["`missing`", "hipModuleGetFunction"]);
    assert_eq!(shift.info(stream.device())?.max_threads_per_block, 64);
    assert!(shift.occupancy(stream.device(), 64, 256)? >= 1);

    let mut values = stream.upload(&[1, 2])?;
    // SAFETY: the variable is not `const`, and each launch gives two threads two elements.
    unsafe {
        refused(module.global::<[u8; 3]>("offsets", &stream), &["8 bytes"]);
        module.global::<i32>("offsets", &stream)?.copy_from_host(&[100, 200])?;
        refused(shift.launch(&stream, Launch::new(1, 65), [Arg::null()]), &["shift", "65", "64"]);
        shift.launch(&stream, Launch::new(1, 2).shared::<i32>(2), [Arg::output(&mut values)])?;
        dawdle(&stream)?;
        scale.launch(&stream, Launch::new(1, 2), [Arg::output(&mut values), Arg::value(&7)])?;
    }
    let end = stream.record()?;
    drop((module, scale, shift));
    assert!(end.is_done()?, "a module is not unloaded under its kernels");
    assert_eq!(values.to_vec()?, [-599, -296]);
    Ok(())
}

#[test]
fn a_graph_keeps_its_module_loaded() -> Result<()> {
    let stream = stream()?;
    let source = r#"extern "C" __global__ void count(int* total) { *total += 1; }"#;
    let code = Program::new(source).compile(stream.device())?;
    let mut total = stream.zeros::<i32>(1)?;
    // SAFETY: the code object is the compiler's own, and one thread writes one element.
    let captured = stream.capture(|side| unsafe {
        let kernel = Module::load(side.device(), code.bytes())?.kernel("count")?;
        kernel.launch(side, Launch::new(1, 1), [Arg::output(&mut total)])
    });
    match captured {
        Ok(graph) => {
            graph.replay()?;
            assert_eq!(total.to_vec()?, [1]);
        }
        Err(error) => {
            assert!(matches!(error.cause(), Cause::Unsupported(_)) && hip_rt::PLATFORM == "amd");
            assert_eq!(total.to_vec()?, [0]);
        }
    }
    Ok(())
}

#[test]
fn a_compile_error_holds_the_log() -> Result<()> {
    let device = Device::new(0)?;
    let broken = Program::new("__global__ void k() { no_such_name(); }");
    refused(broken.compile(device), &["hiprtcCompileProgram", "no_such_name", "modules.rs"]);
    refused(Program::new("a\0b").compile(device), &["NUL at byte 1"]);
    Ok(())
}

/// What `body` leaves in `out`, which has a zero for each of a block's 64 threads.
fn run_source(body: &str) -> Result<Vec<i32>> {
    let stream = stream()?;
    let source = format!(r#"extern "C" __global__ void run(int* out) {{ {body} }}"#);
    let code = Program::new(&source).compile(stream.device())?;
    let mut out = stream.zeros(64)?;
    // SAFETY: the code object is the compiler's own, and the bodies stay within `out`.
    unsafe {
        let kernel = Module::load(stream.device(), code.bytes())?.kernel("run")?;
        kernel.launch(&stream, Launch::new(1, 64), [Arg::output(&mut out)])?;
    }
    out.to_vec()
}

#[test]
fn run_time_source_has_hips_min_and_constructors() -> Result<()> {
    let body = "struct { int min, max; } range{-1, 1};
        out[threadIdx.x] = min(range.min, threadIdx.x) * int4(7).w;";
    assert_eq!(run_source(body)?, [-7; 64]);
    let halved = "out[threadIdx.x] = ::min(-1, threadIdx.x) / 2 * 14;";
    assert_eq!(run_source(halved)?, [-7; 64]);
    Ok(())
}

#[test]
#[cfg_attr(not(hip_nvidia), ignore = "other waves always join up after a loop")]
fn run_time_source_has_whole_waves_after_a_loop_or_is_refused() -> Result<()> {
    let vote = "const bool is_whole = __popcll(__ballot(1)) == warpSize;";
    let exchange = "__shared__ volatile unsigned passed[64];
        passed[threadIdx.x] = threadIdx.x + 1;
        const bool is_whole = passed[threadIdx.x ^ 31] == (threadIdx.x ^ 31) + 1;";
    let expected = [&[64][..], &[1; 63]].concat();
    for (check, barrier) in [vote, exchange].iter().flat_map(|it| [(it, true), (it, false)]) {
        let outcome = run_source(&format!(
            "for (int seen = 0, old; (old = atomicCAS(out, seen, seen + 1)) != seen;) seen = old;
             if ({barrier}) __syncthreads();
             {check}
             if (threadIdx.x > 0) out[threadIdx.x] = is_whole;"
        ));
        if barrier {
            assert_eq!(outcome?, expected);
        } else {
            refused(outcome, &["may leave such a loop in parts"]);
        }
    }
    Ok(())
}

#[test]
#[cfg_attr(not(hip_nvidia), ignore = "other waves always join up after a loop")]
fn run_time_source_is_refused_for_a_vote_in_the_next_turn_but_not_for_a_lock() -> Result<()> {
    let next_turn = "for (int turn = 0; turn < blockDim.x; ++turn) {
        out[1] = __popcll(__ballot(1));
        for (int seen = 0, old; (old = atomicCAS(out, seen, seen + 1)) != seen;) seen = old;
    }";
    refused(run_source(next_turn), &["may leave such a loop in parts"]);
    let locked = "volatile int* sums = out + 1;
        while (atomicCAS(out, 0, 1) != 0) continue;
        sums[0] += 1, sums[1] += 2;
        __threadfence();
        atomicExch(out, 0);";
    assert_eq!(run_source(locked)?[..4], [0, 64, 128, 0]);
    Ok(())
}

#[test]
#[cfg_attr(not(hip_nvidia), ignore = "other waves may have 64 lanes")]
fn a_shuffle_that_needs_64_lanes_stops_the_kernel() {
    let stderr = with_settings(&[], || {
        refused(run_source("out[threadIdx.x] = __shfl_xor(1, 32);"), &["hipErrorAssert"]);
        Ok(())
    });
    // CUDA 12 does not know the line.
    let has_place = stderr.contains("program.hip:1:") || stderr.contains("hiprtc source");
    assert!(has_place && stderr.contains("32 lanes"), "{stderr}");
}
