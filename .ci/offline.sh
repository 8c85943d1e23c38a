#!/bin/bash
# The oldest cluster supported: vendored crates, no network, no libclang, Rust 1.85 and GCC 7.
# shellcheck source=.ci/tools.sh
source "$(dirname "$0")/tools.sh"
need_hip_5_2
need_oldest_rust
need_gcc_7

step "cargo vendor"
mkdir "$scratch/home"
cargo vendor "$scratch/vendor" >"$scratch/home/config.toml" 2>"$scratch/output" || fail "$(cat "$scratch/output")"

export CARGO_HOME=$scratch/home CARGO_TARGET_DIR=$scratch/target RUSTC=$tools/rust-1.85/bin/rustc
export LIBCLANG_PATH=/nonexistent
old_cargo() { "$tools/rust-1.85/bin/cargo" "$@" --offline -q; }

step "amd, with GCC 7 and its C++ headers"
headers=$(echo "$tools"/gcc-7/x86_64-conda-linux-gnu/include/c++/7*)
(
    export HIP_PLATFORM=amd GPU_TARGETS=gfx906 CXX=$tools/gcc-7/bin/x86_64-conda-linux-gnu-g++
    export HIPCC_COMPILE_FLAGS_APPEND="-stdlib++-isystem $headers -stdlib++-isystem $headers/x86_64-conda-linux-gnu"
    old_cargo build --workspace --examples --bins
)
fails_with 'no device' "$CARGO_TARGET_DIR/debug/examples/rowsum"
step passed
