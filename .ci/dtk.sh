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

step "DTK 22.10: found on PATH, with no C++ headers of its own and few optional functions"
.ci/mock-dtk/make.sh 22.10 "$scratch/dtk-22.10"
PATH=$scratch/dtk-22.10/bin:$PATH build
run "$device_info" | diff -u .ci/mock-dtk/22.10.txt -
same "$(targets_in "$rowsum")" gfx906 "the targets that 22.10 accepts"
cards='' fails_with 'no device' run "$rowsum"

step "a visible card without code is an error before HIP 5 can abort"
cards='gfx906 gfx928:xnack-' MOCK_ABORT=1 fails_with 'gfx928.*gfx906.*GPU_TARGETS=' run "$rowsum"
cards='gfx906 gfx928:xnack-' HIP_VISIBLE_DEVICES=0 run "$device_info" >/dev/null

step "DTK 26.04: the next module, whose ROCM_PATH names the driver's folder"
.ci/mock-dtk/make.sh 26.04 "$scratch/dtk-26.04"
ln -s dtk-26.04 "$scratch/dtk"
export DTKROOT=$scratch/dtk ROCM_PATH=$scratch/dtk/.hyhal CUDA_PATH=$scratch/dtk/cuda AMDGPU_TARGETS=
quietly cargo build -p hip-rt-sys --example device_info
run "$device_info" | diff -u .ci/mock-dtk/26.04.txt -
AMDGPU_TARGETS='gfx906;gfx928' build
same "$(targets_in "$rowsum")" gfx906,gfx908 "gfx906 and the target that plays gfx928"
readelf -d "$rowsum" | grep -F 'libgalaxyhip.so.5' >/dev/null || fail "rowsum does not load DTK's runtime"

step "DTK's default bound of 256 threads is raised"
GPU_TARGETS=gfx906 quietly fixture build
same "$(kernel_metadata "$fixture" gfx906 max_flat_workgroup_size)" 1024 "the launch bound"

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
