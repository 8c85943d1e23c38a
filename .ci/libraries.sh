#!/bin/bash
# Checks the libraries' bindings against real headers, and hip-blas and hip-fft in a mock DTK's layouts.
# shellcheck source=.ci/tools.sh
source "$(dirname "$0")/tools.sh"
need_vendor_headers

step "the committed bindings are fresh"
hip-vendor/regenerate.sh --check

step "rocBLAS in a folder of its own, and hipFFT in ROCm's layout"
export DTKROOT=$scratch/dtk GPU_TARGETS=gfx906 MOCK_CARDS=gfx906:xnack-
.ci/mock-dtk/make.sh 26.04 "$DTKROOT"
mkdir -p "$DTKROOT"/rocblas/lib/rocblas/library_dcu2
cp -r "$tools/vendor-headers/usr/include/rocblas" "$DTKROOT/rocblas/include"
cp -r "$tools/vendor-headers/usr/include/hipfft" "$DTKROOT/include"
touch "$DTKROOT/rocblas/lib/rocblas/library_dcu2/TensileLibrary_gfx906.dat"
shared() { c++ -shared -fPIC -w -D__HIP_PLATFORM_AMD__ -I"$DTKROOT"/{,rocblas/}include -o "$@"; }
shared "$scratch/memory.so" .ci/mock-libraries/memory.cpp
shared "$DTKROOT/rocblas/lib/librocblas.so" .ci/mock-libraries/rocblas.cpp
export "CARGO_TARGET_$(uname -m | tr '[:lower:]' '[:upper:]')_UNKNOWN_LINUX_GNU_RUNNER=env LD_PRELOAD=$scratch/memory.so"
gemm() { cargo run -q -p hip-blas --no-default-features --example gemm; }
spectrum() { cargo run -q -p hip-fft --no-default-features --example spectrum; }
same "$(gemm)" "library: $DTKROOT/rocblas/lib/librocblas.so"$'\n[14.0, 32.0, 32.0, 77.0]' "the product"

step "hip-blas's suite on a mock rocBLAS, but for graphs, which the mock runtime lacks"
cargo test -q -p hip-blas --no-default-features --test blas -- --skip graph --skip capture

step "what is missing is named"
fails_with "no libhipfft.so in .*$DTKROOT/lib, .*$DTKROOT/hipfft/lib" spectrum
echo 'extern "C" int hipfftCreate() { return 0; }' | shared "$DTKROOT/lib/libhipfft.so" -x c++ -
fails_with "hipFFT in $DTKROOT/lib/libhipfft.so has no hipfft" spectrum
mv "$DTKROOT"/rocblas/lib/* "$DTKROOT/lib"
gemm | grep -F "$DTKROOT/lib/librocblas.so" >/dev/null
mv "$DTKROOT"/lib/rocblas/library_dcu2/TensileLibrary_gfx{906,928}.dat
fails_with 'rocBLAS has no code for gfx906: .* holds only gfx928' gemm

step "a renumbered constant in a flat header stops the build"
mv "$DTKROOT"/rocblas/include/* "$DTKROOT/include"
sed -i -E 's/(rocblas_fill_upper +)= 121/\1= 1/' "$DTKROOT/include/internal/rocblas-types.h"
fails_with 'failed: rocblas_fill_upper in the installed rocBLAS header differs' gemm
step passed
