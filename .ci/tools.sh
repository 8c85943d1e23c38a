# shellcheck shell=bash disable=SC2034
# Sourced by the toolchain checks. Each need_* function installs one tool on Debian 12 unless it is
# there already. What does not come from apt is kept under $tools, outside the checkout.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

tools=${HIP_RT_TOOLS:-${XDG_CACHE_HOME:-$HOME/.cache}/hip-rt}
mkdir -p "$tools"
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
# Checks share a target folder, so that other people's crates are compiled once.
target=${CARGO_TARGET_DIR:-$PWD/target}
fixture_source="$scratch/my crate, 测试"
fixture=$target/debug/fixture
# Nothing here reads Rust's debug information, which takes long to write and to link.
export CARGO_TERM_COLOR=never CARGO_PROFILE_DEV_DEBUG=0

unset HIP_PLATFORM GPU_TARGETS AMDGPU_TARGETS CUDAARCHS DTKROOT ROCM_PATH HIP_PATH CUDA_PATH

step() { echo "-- [${SECONDS}s] $*"; }

fail() {
    echo "FAILED: $*" >&2
    exit 1
}

# same ACTUAL EXPECTED WHAT
same() { [[ $1 == "$2" ]] || fail "$3: expected '$2', found '$1'"; }

# fails_with PATTERN COMMAND...: the command must fail and print PATTERN. Its output stays in $scratch/output.
fails_with() {
    local pattern=$1
    shift
    if "$@" >"$scratch/output" 2>&1; then
        cat "$scratch/output"
        fail "succeeded: $*"
    fi
    grep -Eq -- "$pattern" "$scratch/output" || {
        cat "$scratch/output"
        fail "no '$pattern' in the output of: $*"
    }
}

# quietly COMMAND...: the command must succeed with no warning and no Python traceback.
quietly() {
    if ! "$@" >"$scratch/output" 2>&1 || grep -Eiq 'warning|traceback' "$scratch/output"; then
        cat "$scratch/output"
        fail "failed or was noisy: $*"
    fi
}

# The AMD targets for which a binary holds code, sorted and joined by commas.
targets_in() { roc-obj-ls "$1" | grep -o 'gfx[0-9a-f]*' | sort -u | paste -sd,; }

# code_objects BINARY TARGET: extracts the binary's code objects for TARGET, and lists the files.
code_objects() {
    local offset size
    roc-obj-ls "$1" | sed -En "s/.*--$2 .*offset=([0-9]+)&size=([0-9]+)/\1 \2/p" | while read -r offset size; do
        dd if="$1" of="$scratch/code-$offset" iflag=skip_bytes,count_bytes skip="$offset" count="$size" status=none
        echo "$scratch/code-$offset"
    done
}

# kernel_metadata BINARY TARGET KEY: the distinct values that the kernels have for KEY.
kernel_metadata() {
    code_objects "$1" "$2" | xargs -rd'\n' llvm-readelf-15 --notes | sed -n "s/.*\.$3: *//p" | sort -u | paste -sd,
}

# disassemble BINARY TARGET: the device code, with C++ names.
disassemble() {
    code_objects "$1" "$2" | xargs -rd'\n' llvm-objdump-15 -d --demangle --mcpu="$2"
}

as_root() { if ((EUID == 0)); then "$@"; else sudo "$@"; fi; }

# alone COMMAND...: checks run side by side, but only one at a time may install.
alone() {
    exec {lock}>"$tools/install.lock"
    flock "$lock"
    "$@"
    exec {lock}>&-
}

install_packages() {
    if [[ $(dpkg-query -W -f '${db:Status-Status}\n' "$@" 2>&1 | sort -u) != installed ]]; then
        as_root apt-get update -qq
        as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qqy --no-install-recommends "$@" >/dev/null
    fi
}

need_packages() { alone install_packages "$@"; }

fill_once() {
    local folder=$tools/$1
    shift
    if [[ ! -e $folder.done ]]; then
        as_root rm -rf "$folder"
        "$@"
        touch "$folder.done"
    fi
}

# cached NAME COMMAND...: runs COMMAND to fill $tools/NAME, unless it has once succeeded.
cached() { alone fill_once "$@"; }

need_conda() {
    local name=$1
    shift
    cached "$name" micromamba create -qy -p "$tools/$name" -c conda-forge "$@"
}

need_hip_5_2() { need_packages hipcc libamdhip64-dev librocprim-dev rocminfo llvm-15; }

need_libclang() { need_packages libclang-15-dev; }

# The mpi crate generates its bindings, which takes libclang.
need_mpi() { need_packages openmpi-bin libopenmpi-dev libclang-15-dev; }

# A Debian 13 tree in $tools/hip-5.7, from the mirror that this machine uses.
need_hip_5_7() {
    need_packages mmdebstrap bubblewrap
    local mirror
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --format '$(REPO_URI)' 'Label: Debian' | sed -n 1p)
    cached hip-5.7 as_root mmdebstrap --quiet --variant=apt --include=hipcc,libamdhip64-dev,librocprim-dev,g++ \
        trixie "$tools/hip-5.7" "deb $mirror trixie main"
}

unpack_triton_headers() {
    python3 -m pip download -q --disable-pip-version-check --no-deps -d "$scratch/wheel" "triton==$2"
    python3 -m zipfile -e "$scratch"/wheel/triton-"$2"-*.whl "$scratch/wheel/$2"
    mv "$scratch/wheel/$2/triton/backends/amd/include" "$tools/$1"
    rm -r "$scratch/wheel"
}

# AMD's headers as Triton ships them, in $tools/headers-6.2 and $tools/headers-7.1.
need_new_headers() {
    cached headers-6.2 unpack_triton_headers headers-6.2 3.3.1
    cached headers-7.1 unpack_triton_headers headers-7.1 3.9.0
}

need_runtime_6_3() { need_conda runtime-6.3 hip-runtime-amd=6.3.3; }

need_cuda() { need_conda cuda-13.0 cuda-{nvcc-tools,nvcc-impl,cudart-dev,cudart-static,nvrtc-dev,nvtx-dev}=13.0; }

# unpack_debian_13 NAME PACKAGE...: unpacks the packages, without their dependencies, into $tools/NAME.
unpack_debian_13() {
    local folder=$tools/$1 state=$scratch/apt-$1 package
    shift
    mkdir -p "$state/lists/partial"
    local apt=(apt-get -qq -o "Dir::Etc::SourceList=$tools/hip-5.7/etc/apt/sources.list" -o Dir::Etc::SourceParts=/dev/null
        -o "Dir::State::Lists=$state/lists" -o "Dir::Cache=$state" -o "APT::Sandbox::User=$(id -un)")
    "${apt[@]}" update
    (cd "$state" && "${apt[@]}" download "$@")
    for package in "$state"/*.deb; do dpkg -x "$package" "$folder"; done
}

# The headers of rocBLAS, hipFFT and RCCL in $tools/vendor-headers, and of cuBLAS and cuFFT in $tools/cuda-libraries.
need_vendor_headers() {
    need_hip_5_2
    need_hip_5_7
    need_cuda
    cached vendor-headers unpack_debian_13 vendor-headers lib{rocblas,hipfft,rccl}-dev
    need_conda cuda-libraries --no-deps libcublas-dev=13.1.0.3 libcufft-dev=12.0.0.61
}

need_oldest_rust() { need_conda rust-1.85 rust=1.85; }

need_gcc_7() { need_conda gcc-7 gxx_impl_linux-64=7; }

# fixture CARGO_COMMAND...: runs Cargo on a copy of .ci/fixture, whose folder has an awkward name.
fixture() {
    if [[ ! -d $fixture_source ]]; then
        cp -r .ci/fixture "$fixture_source"
        sed -i "s|\.\./\.\.|$PWD|" "$fixture_source/Cargo.toml"
        cp Cargo.lock "$fixture_source"
    fi
    cargo "$@" --manifest-path "$fixture_source/Cargo.toml" --target-dir "$target"
}

# The fixture's program and shared library must both be position-independent.
no_text_relocations() {
    readelf -d "$fixture" "$target/debug/libshared_fixture.so" >"$scratch/dynamic"
    grep -q 'Flags:.* PIE' "$scratch/dynamic" || fail "the program is not a PIE"
    ! grep TEXTREL "$scratch/dynamic" || fail "text relocations"
}
