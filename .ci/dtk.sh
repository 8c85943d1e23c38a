#!/bin/bash
# Builds against mock DTK trees, and runs as far as their runtime allows.
# shellcheck source=.ci/tools.sh
source "$(dirname "$0")/tools.sh"
need_hip_5_2

# run PROGRAM...: as in a job that has one card and has not loaded the module.
run() { env -u DTKROOT -u ROCM_PATH -u LD_LIBRARY_PATH MOCK_CARDS="${cards-gfx906:sramecc+:xnack-}" "$@"; }
build() { quietly cargo build -p hip-rt-sys -p hip-kernels --example device_info --example rowsum; }
device_info=$target/debug/examples/device_info
rowsum=$target/debug/examples/rowsum

check_guard() {
    step "a visible card without code is an error before the runtime can abort"
    cards='gfx906 gfx936:xnack-' MOCK_ABORT=1 fails_with 'gfx936.*gfx906.*GPU_TARGETS=' run "$rowsum"
    cards='gfx906 gfx936:xnack-' HIP_VISIBLE_DEVICES=0 run "$device_info" >/dev/null
    cards='gfx916:sramecc+:xnack-' run "$device_info" >/dev/null
    cards='gfx999' fails_with 'no code for gfx999' run "$device_info"
    cards='gfx999' HIP_RT_CHECK_TARGET=0 run "$device_info" >/dev/null
}

step "DTK 22.10: found on PATH, with no C++ headers of its own and few optional functions"
.ci/mock-dtk/make.sh 22.10 "$scratch/dtk-22.10"
PATH=$scratch/dtk-22.10/bin:$PATH build
run "$device_info" | diff -u .ci/mock-dtk/22.10.txt -
same "$(targets_in "$rowsum")" gfx906 "the targets that 22.10 accepts"
cards='' fails_with 'no device' run "$rowsum"

check_guard

step "DTK 26.04: the next module, whose ROCM_PATH names the driver's folder"
.ci/mock-dtk/make.sh 26.04 "$scratch/dtk-26.04"
ln -s dtk-26.04 "$scratch/dtk"
export DTKROOT=$scratch/dtk ROCM_PATH=$scratch/dtk/.hyhal CUDA_PATH=$scratch/dtk/cuda AMDGPU_TARGETS=
quietly cargo build -p hip-rt-sys --example device_info
run "$device_info" | diff -u .ci/mock-dtk/26.04.txt -
AMDGPU_TARGETS='gfx906;gfx928' build
same "$(targets_in "$rowsum")" gfx906,gfx908 "gfx906 and the target that plays gfx928"
readelf -d "$rowsum" | grep -F 'libgalaxyhip.so.5' >/dev/null || fail "rowsum does not load DTK's runtime"
check_guard

step "DTK's default bound of 256 threads is raised"
GPU_TARGETS=gfx906 quietly fixture build
same "$(kernel_metadata "$fixture" gfx906 max_flat_workgroup_size)" 1024 "the launch bound"

step "a program that has no build script, and depends only on a library of kernels, finds all of DTK"
mkdir -p "$scratch/plain/src"
sed -i 's/"cdylib"/&, "rlib"/' "$fixture_source/Cargo.toml"
cp Cargo.lock "$scratch/plain"
cat >"$scratch/plain/Cargo.toml" <<END
package = { name = "plain", edition = "2024" }
dependencies.fixture.path = "$fixture_source"
profile.dev.debug = "line-tables-only"
END
sed 's/^use hip_sys/use shared_fixture::hip_sys/' hip-sys/examples/device_info.rs >"$scratch/plain/src/main.rs"
sed -i 's/^extern crate hip_sys/pub &/' "$fixture_source/src/lib.rs"
GPU_TARGETS=gfx906 quietly cargo build --manifest-path "$scratch/plain/Cargo.toml" --target-dir "$target"
run "$target/debug/plain" | tail -n +2 | diff -u <(tail -n +2 .ci/mock-dtk/26.04.txt) -

step "what cannot work is refused with its cause"
ln -sfn dtk-22.10 "$scratch/dtk"
touch "$fixture_source/kernels/launch.cpp"
GPU_TARGETS=gfx906 fails_with 'built with the toolkit in .*26.04, but now .*22.10' fixture build
ln -sfn dtk-26.04 "$scratch/dtk"
check() { cargo check -q -p hip-rt-sys; }
GPU_TARGETS=gfx906,gfx999 fails_with 'target "gfx999" in GPU_TARGETS' check
HIP_PLATFORM=nvidia fails_with 'imitation of CUDA' check
sed -i -e 's/hipErrorNotReady = 600/hipErrorNotReady = 34/' \
    -e 's/hipMemsetAsync(void\* dst, int value, size_t/hipMemsetAsync(void* dst, int value, unsigned/' \
    "$DTKROOT/include/hip/hip_runtime_api.h"
GPU_TARGETS=gfx906 fails_with 'failed: hipErrorNotReady in the installed HIP headers differs' check
grep -q 'failed: hipMemsetAsync in the installed' "$scratch/output" || fail "a changed signature passed"
step passed
