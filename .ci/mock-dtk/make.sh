#!/bin/bash
# make.sh 22.10|26.04 ROOT: builds a mock DTK from Debian's HIP 5.2, in the layout and with the
# ABI differences that DTK's users report. It compiles real kernels but cannot run them.
set -euo pipefail
release=$1 root=$2
here=$(cd "$(dirname "$0")" && pwd)
mkdir -p "$root"/{bin,lib,lib64,include,hip/{bin,lib,include},cuda/bin,.hyhal/lib,.info}
cd "$root"

cp -rL /usr/include/hip hip/include
api=hip/include/hip/hip_runtime_api.h
sed -i -E -e 's/^( *hipDeviceAttributeWarpSize),/\1 = 27,/' \
    -e 's/^( *hipDeviceAttributeMultiprocessorCount),/\1 = 32,/' \
    -e 's/^( *hipDeviceAttributeMaxSharedMemoryPerBlock),/\1 = 25,/' "$api"

if [[ $release == 26.04 ]]; then
    echo DTK-26.04-rc4 >.dtk_version
    echo 26.04 >.info/rocm_version
    sed -i -e 's/MAJOR 5/MAJOR 6/' -e 's/MINOR 2/MINOR 3/' hip/include/hip/hip_version.h
    # New names, a new layout and new numbers. The runtime keeps the plain symbol as a trap.
    sed -i -e '/^#define HIP_INCLUDE_HIP_HIP_RUNTIME_API_H/a #include "hip_runtime_defines.h"' \
        -e '/^typedef struct hipDeviceProp_t/a char uuid[40];' \
        -e 's/enum hipMemoryType memoryType;/enum hipMemoryType type;/' \
        -e 's/^ *hipMemoryTypeHost,/hipMemoryTypeUnregistered, hipMemoryTypeHost,/' \
        -e 's/^ *hipMemoryTypeArray,/hipMemoryTypeManaged, hipMemoryTypeArray = 10,/' "$api"
    printf '#define %s %s_v2\n' hipDeviceProp_t{,} hipGetDeviceProperties{,} >hip/include/hip/hip_runtime_defines.h
    ln -s ../hip/include/hip include/hip
    mkdir -p dcc/bin
    ln -s dcc llvm
    cp "$here/compiler.sh" dcc/bin/dcc
    ln -s ../../llvm/bin/dcc hip/bin/hipcc
    printf '%s\n' gfx906 gfx926 gfx928 gfx936 gfx938 >hip/bin/accepted
    absent='^hiprtc'
else
    rm hip/include/hip/hiprtc.h
    mkdir -p llvm/bin
    cp "$here/compiler.sh" hip/bin/hipcc
    echo gfx906 >hip/bin/accepted
    # The compiler prefers a GCC that has no C++ headers.
    mkdir -p "gcc/lib/gcc/x86_64-linux-gnu/99"
    touch "gcc/lib/gcc/x86_64-linux-gnu/99/crtbegin.o"
    absent='^hiprtc|Graph|Capture|Managed'
fi
ln -s ../hip/bin/hipcc bin/hipcc
ln -s /bin/false cuda/bin/nvcc

library() { c++ -shared -fPIC -D__HIP_PLATFORM_AMD__ -Ihip/include "$@"; }
# unsupported KEEP DROP: defines each function of the real runtime that matches KEEP and not DROP.
unsupported() {
    nm -D --defined-only -j /usr/lib/x86_64-linux-gnu/libamdhip64.so | cut -d@ -f1 | sort -u |
        grep -E "$1" | grep -Ev "$2" | sed 's/.*/extern "C" __attribute__((weak)) long &() { return 801; }/'
}
library -o .hyhal/lib/libhsa-runtime64.so "$here/hsa.cpp"
library -o lib64/libamd_comgr.so -x c++ /dev/null
unsupported '^(__)?hip[A-Zr]' "$absent" | library -o hip/lib/libgalaxyhip.so.5 -Wl,-soname,libgalaxyhip.so.5 \
    "-DRELEASE=${release%.*}" "$here/runtime.cpp" -L.hyhal/lib -lhsa-runtime64 -x c++ -
ln -s libgalaxyhip.so.5 hip/lib/libgalaxyhip.so
ln -s libgalaxyhip.so hip/lib/libamdhip64.so.4
ln -s libamdhip64.so.4 hip/lib/libamdhip64.so
if [[ $release == 26.04 ]]; then
    ln -s ../hip/lib/{libamdhip64.so,libgalaxyhip.so{,.5}} lib
    unsupported '^hiprtc' '^$' | library -o lib/libhiprtc.so -x c++ -
    library -o lib/libroctx64.so "$here/roctx.cpp"
fi
