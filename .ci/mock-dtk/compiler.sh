#!/bin/bash
# DTK's compiler, played by Debian's hipcc. Each Hygon target becomes a distinct AMD one.
set -euo pipefail
refuse() {
    echo "dcc: error: $*" >&2
    exit 1
}
root=$(realpath "$(dirname "$(realpath "$0")")/../..")
[[ ${0##*/} == hipcc ]] || refuse "not in HIP mode"
[[ ${ROCM_PATH:-} == "$root" && ${HIP_PATH:-} == "$root/hip" ]] || refuse "cannot find ROCm device library"

declare -A played_by=([gfx906]=gfx906 [gfx926]=gfx900 [gfx928]=gfx908 [gfx936]=gfx90a [gfx938]=gfx90c)
arguments=(--gpu-max-threads-per-block=256)
[[ ! -d $root/gcc ]] || arguments+=("--gcc-toolchain=$root/gcc")
for argument; do
    if [[ $argument == --offload-arch=* ]]; then
        target=${argument#*=}
        grep -qx "$target" "$root/hip/bin/accepted" || refuse "invalid target ID '$target'"
        argument=--offload-arch=${played_by[$target]}
    fi
    arguments+=("$argument")
done
unset ROCM_PATH HIP_PATH
exec /usr/bin/hipcc "${arguments[@]}"
