#!/bin/bash
# Kernel declarations under the real hipcc, and generated code in a program of two crates.
# shellcheck source=.ci/tools.sh
source "$(dirname "$0")/tools.sh"
need_hip_5_2
export GPU_TARGETS=gfx906

step "signature mismatches and rebuilds, with hipcc"
HIP_PLATFORM=amd cargo test -q -p hip-build --test build_script

step "the build of hip-build that a user's cargo doc sees has Kernels"
rm -rf "$target/doc/hip_build"
RUSTDOCFLAGS='-D warnings' cargo doc -q -p hip-build --no-default-features --no-deps
test -e "$target/doc/hip_build/struct.Kernels.html"

cp -r .ci/two-crates "$scratch"
sed -i "s|\.\./\.\.|$PWD|" "$scratch/two-crates/Cargo.toml"
two_crates() { (cd "$scratch/two-crates" && CARGO_TARGET_DIR=$target cargo "$@"); }
program=$target/debug/two-crates

step "two crates with the same names each launch their own kernel"
export HIP_PLATFORM=cpu
two_crates clippy -q --workspace -- -D warnings -D missing_docs -D clippy::pedantic
two_crates run -q

step "they link on amd, where a variable that no kernel uses is still on the device"
HIP_PLATFORM=amd two_crates build -q
code_objects "$program" gfx906 | xargs -d'\n' llvm-readelf-15 --dyn-syms >"$scratch/symbols"
same "$(grep -Ec ' 40 OBJECT +GLOBAL .*unused' "$scratch/symbols")" 2 "the unused arrays"

# edit SED_SCRIPT: changes the kernels of both crates.
edit() { sed "$1" .ci/two-crates/kernels/answer.cpp >"$scratch/two-crates/kernels/answer.cpp"; }

step "a variable that this clang would hide from the runtime is refused"
edit 's/^static \(__constant__.*\)/namespace { \1 }/'
HIP_PLATFORM=amd fails_with 'symbol unused cannot be in an unnamed namespace' two_crates build -q

step "a template instance that both export does not link, since only one would survive"
edit 's/^namespace {/inline namespace shared {/; s/^__global__ void plain/static &/'
HIP_PLATFORM=amd fails_with 'kernel_of_two_units' two_crates build -q
fails_with 'kernel_of_two_units' two_crates build -q
step passed
