#!/bin/bash
# rowsum_mpi and halo under Open MPI, on cpu.
# With --faults it also fails each HIP call of one rank in turn, which takes some minutes.
# shellcheck source=.ci/tools.sh
source "$(dirname "$0")/tools.sh"
need_mpi

# Two devices, whose streams run only when waited for, so that a missing wait shows.
export HIP_PLATFORM=cpu HIP_CPU_DEVICES=2 HIP_CPU_SEED=1
export OMPI_ALLOW_RUN_AS_ROOT=1 OMPI_ALLOW_RUN_AS_ROOT_CONFIRM=1
# One node needs no network, and an aborted job no second's grace.
export OMPI_MCA_pml=ob1 OMPI_MCA_btl=self,vader OMPI_MCA_oob_tcp_if_include=lo OMPI_MCA_odls_base_sigkill_timeout=0

step "tests under mpirun"
cargo build -q --workspace --exclude hip-bench --features hip-kernels/mpi --example rowsum --example rowsum_mpi --example halo --example cg
cargo test -q --workspace --exclude hip-bench --features hip-kernels/mpi --test examples mpi::

sweep_second_rank() {
    local program=("$target/debug/examples/$1" "${@:2}")
    .ci/fault-sweep mpirun --oversubscribe -n 1 env -u HIP_CPU_FAIL_CALL "${program[@]}" : -n 1 "${program[@]}"
}
if [[ ${1-} == --faults ]]; then
    step "faults in one rank"
    sweep_second_rank halo --rows 4 --cols 6 --steps 1
    sweep_second_rank rowsum_mpi --rows 2 --cols 10
fi
step passed
