#!/bin/bash
# Builds and links the workspace with CUDA 13 in conda's layout, and runs it without a card.
# shellcheck source=.ci/tools.sh
source "$(dirname "$0")/tools.sh"
need_cuda
export HIP_PLATFORM=nvidia CUDA_PATH=$tools/cuda-13.0

step "the workspace, for sm_90"
CUDAARCHS=90 cargo build -q --workspace --all-targets --features hip-kernels/sort-f32
CUDA_VISIBLE_DEVICES='' fails_with 'no device' "$target/debug/examples/rowsum"

step "a user's crate, beside flags that nvcc would refuse"
export CXXFLAGS=-fvisibility-inlines-hidden CUDA_VISIBLE_DEVICES=
fixture build -q
no_text_relocations
[[ $("$fixture") == sm_*:\ -100 ]] || fail "the run without a card printed $("$fixture")"
CUDAARCHS='80-real;90' FIXTURE_RELOCATABLE=1 fixture build -q
no_text_relocations
same "$("$fixture")" "sm_80,sm_90: -100" "the run without a card"
CUDAARCHS=35 fails_with 'target "sm_35" in CUDAARCHS' fixture build
step passed
