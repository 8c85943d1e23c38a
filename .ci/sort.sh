#!/bin/bash
# The feature `sort`, which other checks leave out: its tests on cpu, and its build with rocPRIM and CUB.
# shellcheck source=.ci/tools.sh
source "$(dirname "$0")/tools.sh"
need_hip_5_2
need_cuda

step "the standard library"
HIP_PLATFORM=cpu cargo test -q --features sort --test sort
step rocPRIM
HIP_PLATFORM=amd GPU_TARGETS=gfx906 cargo build -q --features sort --test sort
step CUB
HIP_PLATFORM=nvidia CUDA_PATH=$tools/cuda-13.0 CUDAARCHS=90 cargo build -q --features sort --test sort
step passed
