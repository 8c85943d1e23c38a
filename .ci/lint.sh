#!/bin/bash
# rustfmt, clippy and rustdoc on all Rust; shellcheck, ruff and mypy on the scripts.
# shellcheck source=.ci/tools.sh
source "$(dirname "$0")/tools.sh"
need_packages shellcheck
need_mpi
cached python-linters python3 -m pip install -q --disable-pip-version-check --target "$tools/python-linters" ruff mypy
export HIP_PLATFORM=cpu CARGO_TARGET_DIR=$target PYTHONPATH=$tools/python-linters

step rustfmt
git ls-files -z '*.rs' | xargs -0 rustfmt --check --edition 2024

step clippy
# As on docs.rs, the build scripts then generate their Rust and compile no C++.
features=hip-kernels/mpi,hip-kernels/sort,hip-bench/sort
DOCS_RS=1 cargo clippy -q --workspace --all-targets --features $features -- -D warnings
# That leaves out this crate's code for cpu, and its generated bindings.
cargo clippy -q -p hip-rt-sys --all-targets --features bindgen -- -D warnings
cp -r template "$scratch"
sed -i "s|path = \"\.\.|path = \"$PWD|" "$scratch/template/Cargo.toml"
cargo clippy -q --manifest-path "$scratch/template/Cargo.toml" -- -D warnings

step rustdoc
DOCS_RS=1 RUSTDOCFLAGS='-D warnings' cargo doc -q --workspace --no-deps --features $features

step scripts
git grep -lzE '^(#!/bin/(ba)?sh|# shellcheck shell=)' -- ':!*.rs' ':!*.md' | xargs -0 shellcheck -x
git ls-files -z '*.py' | xargs -0 "$PYTHONPATH/bin/ruff" check -q --no-cache
git ls-files -z '*.py' | xargs -0 python3 -m mypy --strict --ignore-missing-imports --cache-dir "$scratch/mypy"
step passed
