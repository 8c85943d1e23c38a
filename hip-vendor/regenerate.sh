#!/bin/bash
# Rewrites each hip-*/src/sys/NAME.rs from the list NAME.txt beside it. With --check, fails if one is stale.
# A list holds a header, and then the functions and constants to bind, as regular expressions.
# The headers are Debian 13's and CUDA 13's, which this installs on Debian 12.
# shellcheck source=.ci/tools.sh
source "$(dirname "$0")/../.ci/tools.sh"
need_packages bindgen
need_vendor_headers

# Drops the constants that the list does not name, so that each build can check all the others
# against a header of any release. Gathers the functions into one block.
# shellcheck disable=SC2016
select='
    /^pub const / { name = $3; sub(/:/, "", name); if (name !~ "^(" names ")$") next }
    /^extern "C" \{/ { inside = 1; next }
    inside { if ($0 == "}") inside = 0; else functions = functions $0 "\n"; next }
    { print }
    END { printf "extern \"C\" {\n%s}\n", functions }'

generate() {
    local header names
    header=$(grep -Ev '^(#|$)' "$1" | sed -n 1p)
    names=$(grep -Ev '^(#|$)' "$1" | sed 1d | paste -sd'|')
    echo "#include <$header>" >"$scratch/header.h"
    echo "// Written by bindgen through hip-vendor/regenerate.sh. Do not edit."
    bindgen "$scratch/header.h" --allowlist-{function,var,type}="($names)" --no-prepend-enum-name --size_t-is-usize \
        --use-core --ctypes-prefix core::ffi --no-{layout-tests,doc-comments,rustfmt-bindings} \
        --disable-header-comment -- -D__HIP_PLATFORM_AMD__ -w -I"$tools/vendor-headers/usr/include" \
        -I"$tools/cuda-libraries/targets/x86_64-linux/include" -I"$tools/cuda-13.0/targets/x86_64-linux/include" |
        rustfmt --config max_width=1000 | awk -v names="$names" "$select" | rustfmt |
        sed 's/^extern "C" {/hip_vendor::functions! {/'
}

for list in hip-*/src/sys/*.txt; do
    bindings=${list%.txt}.rs
    generate "$list" >"$scratch/bindings.rs"
    if [[ ${1:-} == --check ]]; then
        diff -u "$bindings" "$scratch/bindings.rs" || fail "$bindings is stale: run hip-vendor/regenerate.sh"
    else
        cmp -s "$scratch/bindings.rs" "$bindings" || cp "$scratch/bindings.rs" "$bindings"
    fi
done
