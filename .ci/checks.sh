#!/bin/bash
# hip-kernels' tests, with cpu's checks for races, bounds and unwritten memory.
# shellcheck source=.ci/tools.sh
source "$(dirname "$0")/tools.sh"
export HIP_PLATFORM=cpu HIP_KERNELS_CPU_CHECKS=1

cargo test -q --features arithmetic,casts,gather,histogram,labels,normal,scan,transpose \
    --test kernels --test maps --test scans
step passed
