#!/bin/bash
# Checks hip-rt-sys, with and without feature bindgen, against each generation of HIP's headers.
# shellcheck source=.ci/tools.sh
source "$(dirname "$0")/tools.sh"
need_hip_5_2
need_libclang
need_new_headers
need_runtime_6_3
export HIP_PLATFORM=amd GPU_TARGETS=gfx906

# Builds and runs the example, which must get as far as the runtime's word that there is no card.
link_and_run() {
    for features in '' bindgen; do
        cargo build -q -p hip-rt-sys --no-default-features --features "$features" --example device_info
        fails_with 'hipError(No|Invalid)Device' "$target/debug/examples/device_info"
    done
    cargo test -q -p hip-rt-sys --no-default-features --features bindgen --test installed
}

step "on cpu and nvidia, no header falls through to an installed ROCm's"
own=hip-build/include
for header in /usr/include/hip/*.h "$tools"/headers-*/hip/*.h; do
    name=hip/${header##*/}
    [[ -f $own/common/$name || -f $own/cpu/$name && -f $own/nvidia/$name ]] || fail "there is no $name"
done
compile() { c++ -std=c++17 -fsyntax-only -D__HIP_PLATFORM_CPU__ -I$own/cpu -I$own/common -x c++ - <<<"$1"; }
fails_with 'hip_fp8.h> exists only on the amd platform' compile '#include <hip/hip_fp8.h>'
fails_with 'call hipCmul' compile $'#include <hip/hip_complex.h>\nhipComplex a, b = a * a;'

step "the host code that tests those platforms is real HIP"
hipcc -std=c++17 --offload-arch=gfx906 -DEVEN_ON_AMD -fsyntax-only -c conformance/kernels/host_api.cpp

step "HIP 5.2: the committed bindings are fresh"
hip-sys/regenerate.sh --check
link_and_run

for version in 6.2 7.1; do
    step "HIP $version headers with the 6.3 library"
    export ROCM_PATH=$scratch/rocm-$version
    mkdir -p "$ROCM_PATH/bin"
    ln -s "$tools/headers-$version" "$ROCM_PATH/include"
    ln -s "$tools/runtime-6.3/lib" "$ROCM_PATH/lib"
    # No hipcc of that generation is at hand, and hip-rt-sys has no kernels for it to compile.
    printf '#!/bin/sh\n' >"$ROCM_PATH/bin/hipcc"
    chmod +x "$ROCM_PATH/bin/hipcc"
    link_and_run
    ldd "$target/debug/examples/device_info" | grep -F "$ROCM_PATH/lib/libamdhip64.so.6" >/dev/null ||
        fail "the rpath does not lead to the 6.3 library"
done

step "hip-rt's programs under the real hiprtc 6.3"
# The 7.1 headers at hand have no hiprtc.h.
ROCM_PATH=$scratch/rocm-6.2 cargo test -q -p hip-rt --no-default-features --lib quirks_of_hiprtc
step passed
