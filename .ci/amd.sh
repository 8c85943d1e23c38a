#!/bin/bash
# Builds and links the workspace with the real HIP 5.2 and 5.7, and runs it without a card.
# shellcheck source=.ci/tools.sh
source "$(dirname "$0")/tools.sh"
need_hip_5_2
need_hip_5_7
export HIP_PLATFORM=amd
# The benchmark's default feature turns on every family of kernels. disassembly.sh builds those once.
workspace=(--workspace --no-default-features --features hip-build/kernels)
rowsum=$target/debug/examples/rowsum

# check [WRAPPER...]
check() {
    "$@" "$(command -v cargo)" build -q --offline "${workspace[@]}" --all-targets
    "$@" "$(command -v cargo)" test -q --offline "${workspace[@]}" --lib quirks_of_hiprtc >"$scratch/output" || fail "$(cat "$scratch/output")"
    grep -q 'ok. 1 passed' "$scratch/output" || fail "the test of hiprtc did not run"
    same "$(targets_in "$rowsum")" "$GPU_TARGETS" "the targets in rowsum"
    fails_with 'no device.*--gres' "$@" "$rowsum"
    ! grep panicked "$scratch/output" || fail "rowsum panicked"
}

# Runs a command in the Debian 13 tree, with the checkout and Rust at their usual paths.
in_hip_5_7() {
    local shared=(/dev /proc "$PWD" "$target" "${CARGO_HOME:-$HOME/.cargo}" "${RUSTUP_HOME:-$HOME/.rustup}")
    local binds=()
    for folder in "${shared[@]}"; do
        as_root mkdir -p "$tools/hip-5.7$folder"
        binds+=(--dev-bind-try "$folder" "$folder")
    done
    bwrap --ro-bind "$tools/hip-5.7" / --tmpfs /tmp "${binds[@]}" --chdir "$PWD" "$@"
}

sources() { git ls-files -z --cached --others --exclude-standard | xargs -0 sha256sum; }

cargo fetch -q
before=$(sources)
step "HIP 5.2, with no target set"
quietly cargo build "${workspace[@]}" --example rowsum
[[ $(targets_in "$rowsum") == *gfx906,gfx908,gfx90a* ]] || fail "only $(targets_in "$rowsum") by default"
step "HIP 5.2"
GPU_TARGETS=gfx906,gfx90a check
step "HIP 5.7"
GPU_TARGETS=gfx906,gfx942 check in_hip_5_7
same "$(sources)" "$before" "the source files after both builds"
step passed
