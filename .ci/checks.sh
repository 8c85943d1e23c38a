#!/bin/bash
# hip-kernels' tests, with cpu's checks for races, bounds and unwritten shared memory.
# shellcheck source=.ci/tools.sh
source "$(dirname "$0")/tools.sh"
export HIP_PLATFORM=cpu HIP_KERNELS_CPU_CHECKS=1

cargo test -q --features gather,histogram,labels,scan,transpose --test kernels --test scans
step passed
