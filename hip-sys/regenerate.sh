#!/bin/bash
# Rewrites src/bindings.rs from the installed headers. With --check, fails if it is stale.
# The committed file comes from Debian 12's packages hipcc, libamdhip64-dev and libclang-15-dev.
set -euo pipefail
cd "$(dirname "$0")"

out=$(HIP_PLATFORM=amd GPU_TARGETS=gfx906 cargo check --no-default-features --features bindgen \
    --message-format json-render-diagnostics |
    sed -n '/"build-script-executed".*hip-rt-sys/s/.*"out_dir":"\([^"]*\)".*/\1/p')

if [[ ${1:-} == --check ]]; then
    diff -u src/bindings.rs "$out/portable.rs" || {
        echo "src/bindings.rs is stale: run hip-sys/regenerate.sh" >&2
        exit 1
    }
else
    cp "$out/portable.rs" src/bindings.rs
fi
