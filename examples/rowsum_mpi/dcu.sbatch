#!/bin/bash
#SBATCH --job-name=rowsum
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=4
#SBATCH --gres=dcu:4
#SBATCH --cpus-per-task=8
#SBATCH --time=00:10:00
#
# Runs an MPI program with one rank for each card. Load the DTK and MPI modules that the program
# was built with, which the job inherits, and then:
#
#   sbatch --partition=NAME examples/rowsum_mpi/dcu.sbatch target/release/examples/rowsum_mpi --json
#
# Options to sbatch override the lines above. Keep --ntasks-per-node equal to the number in --gres.
# With LAUNCHER=mpirun the job uses Open MPI's own launcher, for sites whose srun has no PMIx.
set -euo pipefail

if (($# == 0)); then
    echo "usage: sbatch [OPTION...] dcu.sbatch PROGRAM [ARGUMENT...]" >&2
    exit 2
fi

# hip-rt copies with as many threads as a rank has cores, and either launcher would leave it one.
cores=${SLURM_CPUS_PER_TASK:-1}
case ${LAUNCHER:-srun} in
    srun) exec srun --mpi="${SLURM_MPI_TYPE:-pmix}" --cpus-per-task="$cores" --kill-on-bad-exit=1 "$@" ;;
    mpirun) exec mpirun -n "$SLURM_NTASKS" --bind-to none "$@" ;;
    *) echo "LAUNCHER is '$LAUNCHER', but must be srun or mpirun" >&2 && exit 2 ;;
esac
