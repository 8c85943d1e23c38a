#!/bin/bash
# A user's crate under the real hipcc 5.2: options, targets, linking, and when it is rebuilt.
# shellcheck source=.ci/tools.sh
source "$(dirname "$0")/tools.sh"
need_hip_5_2

rebuilds() { fixture build 2>&1 | tee "$scratch/output" | grep -c 'Compiling fixture' || true; }

step "no card and no setting: the common targets, and no noise"
quietly fixture build
[[ $(targets_in "$fixture") == *gfx906,gfx908,gfx90a* ]] || fail "only $(targets_in "$fixture") by default"
same "$(kernel_metadata "$fixture" gfx906 wavefront_size)" 64 "gfx906's wave"
same "$(kernel_metadata "$fixture" gfx1030 wavefront_size)" 32 "gfx1030's wave"

step "one target, beside flags that are meant for another compiler"
export GPU_TARGETS=gfx90a CXXFLAGS='-ffast-math -O0 -flto=auto'
fixture build -q
same "$(targets_in "$fixture")" gfx90a "the targets"
same "$("$fixture")" "gfx90a: -101" "the run without a card"
no_text_relocations

step "it is rebuilt when an input changes, and only then"
same "$(rebuilds)" 0 "rebuilds with no change"
touch "$fixture_source/include/unused.hpp"
same "$(UNRELATED=1 rebuilds)" 0 "rebuilds after unrelated changes"
echo '#error from the header' >>"$fixture_source/include/step.hpp"
fails_with 'step.hpp:.*error: from the header' fixture build
sed -i '$d' "$fixture_source/include/step.hpp"

step "relocatable device code, for two targets"
GPU_TARGETS='gfx906 gfx90a' FIXTURE_RELOCATABLE=1 fixture build -q
same "$(targets_in "$fixture")" gfx906,gfx90a "the targets"
same "$(nm "$fixture" | grep -c __hip_gpubin_handle)" 2 "handles for two archives"
same "$("$fixture")" "gfx906,gfx90a: -101" "the run without a card"
no_text_relocations

step "a wrapper on PATH that lowers the launch bound"
mkdir "$scratch/site"
printf '#!/bin/sh\n: >"%s"\nexec /usr/bin/hipcc --gpu-max-threads-per-block=256 "$@"\n' "$scratch/wrapped" >"$scratch/site/hipcc"
chmod +x "$scratch/site/hipcc"
PATH=$scratch/site:$PATH fixture build -q
[[ -e $scratch/wrapped ]] || fail "the wrapper was not used"
same "$(kernel_metadata "$fixture" gfx90a max_flat_workgroup_size)" 1024 "the launch bound"

step "a toolkit of an unknown version, and then without a header"
export ROCM_PATH=$scratch/rocm
mkdir -p "$ROCM_PATH"/{bin,include,lib}
cp -rL /usr/include/hip "$ROCM_PATH/include"
cp -P /usr/lib/x86_64-linux-gnu/libamdhip64.so* "$ROCM_PATH/lib"
printf '#!/bin/sh\nunset ROCM_PATH HIP_PATH\nexec /usr/bin/hipcc "$@"\n' >"$ROCM_PATH/bin/hipcc"
chmod +x "$ROCM_PATH/bin/hipcc"
sed -i 's/PATCH 21153/PATCH 99999/' "$ROCM_PATH/include/hip/hip_version.h"
fixture build -q
ldd "$fixture" | grep -F "$ROCM_PATH/lib/libamdhip64" >/dev/null || fail "the rpath does not lead to the toolkit"
rm "$ROCM_PATH/include/hip/hip_runtime_api.h"
fails_with "has no hip/hip_runtime_api.h; searched $ROCM_PATH/include" fixture build
! grep -F 'error[E' "$scratch/output" || fail "Rust errors follow the missing header"

step "the same crate on cpu, which runs it, through a compiler cache"
# Like the real one, it takes the compiler first.
printf '#!/bin/sh\nexec "$@"\n' >"$scratch/site/ccache"
chmod +x "$scratch/site/ccache"
CXX="$scratch/site/ccache g++" HIP_PLATFORM=cpu FIXTURE_RELOCATABLE=1 fixture build -q
same "$("$fixture")" "cpu: 3072" "the result"
step passed
