#!/bin/bash
# hip-rt's layers import only downwards, and only the raw one calls HIP.
# shellcheck source=.ci/tools.sh
source "$(dirname "$0")/tools.sh"

# offences FOLDER PATTERN: the lines of code that match. Comments may link to anything.
offences() { grep -rnP "^(?!\s*//).*($2)" "$1" || true; }

# check SOURCE: lists what breaks the rules in a copy of hip-rt/src.
check() {
    # The crate's root exports the API, so a lower layer must name the layer that it imports.
    offences "$1/raw" '(?<!pub\()\bcrate\b(?!::raw\b)|super::super'
    offences "$1/engine" '(?<!pub\()\bcrate\b(?!::(raw|engine)\b)|super::super'
    grep -nH 'super::' "$1"/{raw,engine}/mod.rs || true
    for layer in api engine; do
        offences "$1/$layer" '\bhip(rtc)?[A-Z]\w*\s*\('
    done
    find "$1" -mindepth 1 -maxdepth 1 ! -name api ! -name engine ! -name raw ! -name lib.rs
}

step "the check notices each kind of offence"
while read -r layer line; do
    rm -rf "$scratch/src"
    cp -r hip-rt/src "$scratch"
    echo "$line" >"$scratch/src/$layer/planted.rs"
    [[ $(check "$scratch/src") == *planted.rs* ]] || fail "'$line' passes in $layer"
done <<'END'
raw use crate::engine::stream::Stream;
raw use crate::{Cause, Stream};
engine use crate::api::Stream;
engine fn f() -> crate::Error {}
engine use super::super::Stream;
engine fn f() { hip_sys::hipFree(address); }
api fn f() { hipFree(address); }
. fn outside_every_layer() {}
END

step hip-rt
same "$(check hip-rt/src)" "" "imports that point up, and HIP calls above the raw layer"
step passed
