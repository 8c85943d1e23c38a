#!/bin/bash
# hip-comm's suite under Open MPI, on cpu. The tests keep MPI to shared memory and loopback.
# shellcheck source=.ci/tools.sh
source "$(dirname "$0")/tools.sh"
need_mpi

# Two devices, whose streams run only when waited for, and which stop at the faults of AMD's runtime.
export HIP_PLATFORM=cpu HIP_CPU_DEVICES=2 HIP_CPU_SEED=1 HIP_CPU_FAULTS=1

step "groups over two cards, with a stand-in for RCCL"
cargo test -q --workspace --lib rccl::

step "the host back end"
cargo test -q --workspace --exclude hip-bench --features hip-kernels/mpi --test collectives
step passed
