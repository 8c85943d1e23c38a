#!/bin/bash
# Fails each HIP call in turn, under each example and under a tour of hip-rt's features.
# For the examples that need MPI, run .ci/mpi.sh --faults.
# shellcheck source=.ci/tools.sh
source "$(dirname "$0")/tools.sh"

export HIP_PLATFORM=cpu
cargo build -q --workspace --examples --bin tour
examples=$target/debug/examples

step "the sweep notices a swallowed error"
# shellcheck disable=SC2016
fails_with 'hipGetDeviceCount.*swallowed' .ci/fault-sweep sh -c '"$0" || true' "$examples/hello_grid"

step examples
# A 3 x 4 matrix of doubles in Fortran order, whose bytes are digits.
header="{'descr': '<f8', 'fortran_order': True, 'shape': (3, 4)}"
printf '\x93NUMPY\x01\x00\x40\x00%-63s\n%s' "$header" "$(seq -s '' 10 57)" >"$scratch/a.npy"
sweep_rowsum() { .ci/fault-sweep --writes "$scratch/sums.npy" "$examples/rowsum" --output "$scratch/sums.npy" "$@"; }
sweep_rowsum --rows 3 --cols 100
sweep_rowsum --rows 3 --cols 100 --memory 800
sweep_rowsum --input "$scratch/a.npy" --memory 48
.ci/fault-sweep "$examples/vector_add" --len 100
.ci/fault-sweep "$examples/hello_grid"
.ci/fault-sweep "$examples/symbols"
.ci/fault-sweep "$examples/stress" --seconds 0 --memory 1

step "hip-rt's features"
for stop in memory order staging modules; do
    HIP_CPU_DEVICES=2 .ci/fault-sweep "$target/debug/tour" "$stop"
done
step passed
