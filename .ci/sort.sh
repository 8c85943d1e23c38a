#!/bin/bash
# The sorts, which `full` leaves out: their tests on cpu, and one type of key with rocPRIM for gfx906.
# shellcheck source=.ci/tools.sh
source "$(dirname "$0")/tools.sh"
need_hip_5_2

step "the standard library"
HIP_PLATFORM=cpu cargo test -q --features sort --test sort
step rocPRIM
hipcc -std=c++17 -O1 -Wno-unused-command-line-argument --offload-arch=gfx906 -DHIP_KERNELS_SORT_KEYS=float \
    -c kernels/sort.cpp -o "$scratch/sort.o"
step passed
