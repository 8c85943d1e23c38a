#!/bin/bash
# The tests that run kernels, again with waves of 32, with streams reordered, and stopped wherever
# a release of AMD's runtime would fail them.
# shellcheck source=.ci/tools.sh
source "$(dirname "$0")/tools.sh"
export HIP_PLATFORM=cpu HIP_CPU_WAVE=32 HIP_CPU_FAULTS=1

cargo test -q --workspace --test device --test kernels --test scans --test examples
HIP_CPU_SEED=1 cargo test -q --workspace --test runtime
step passed
