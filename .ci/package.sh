#!/bin/bash
# Packages the workspace, and builds the template outside the checkout as a user would.
# shellcheck source=.ci/tools.sh
source "$(dirname "$0")/tools.sh"
need_hip_5_2
export CARGO_TARGET_DIR=$target GPU_TARGETS=gfx906

# user_crate FOLDER SOURCE: a copy of the template that takes its dependencies from SOURCE.
user_crate() {
    mkdir "$1"
    cp -r template/{Cargo.toml,build.rs,kernels,src} "$1"
    sed -i "s|path = \"\.\./[a-z-]*\"|$2|" "$1/Cargo.toml"
}

# runs_and_links FOLDER
runs_and_links() (
    cd "$1"
    same "$(HIP_PLATFORM=cpu cargo run -q)" "saxpy on cpu: all 1000003 results are right" "the run on cpu"
    HIP_PLATFORM=amd cargo build -q
    same "$(targets_in "$target/debug/saxpy")" gfx906 "the targets"
)

# Every file, folder and time under the given folders.
listing() { find "$@" -printf '%p %s %T@\n' | sort; }

step "cargo package"
rm -rf "$target/package"
published=(hip-{blas,build,code-object,comm,cpu,doctor,fft,kernels,npy,ptx,rt,rt-sys,vendor})
HIP_PLATFORM=cpu cargo package -q --allow-dirty "${published[@]/#/--package=}"
packages=$scratch/packages
mkdir "$packages"
version=$(cargo pkgid -p hip-rt | sed 's/.*[#@]//')
for name in "${published[@]}"; do
    tar xzf "$target/package/$name-$version.crate" -C "$packages"
    [[ -s $packages/$name-$version/README.md ]] || fail "$name has no README"
done

step "the template from those packages alone"
user="$scratch/my saxpy, 测试"
user_crate "$user" "version = \"$version\""
echo '[patch.crates-io]' >>"$user/Cargo.toml"
take_packaged() {
    for name in "$@"; do
        echo "$name = { path = \"$packages/$name-$version\" }" >>"$user/Cargo.toml"
    done
}
take_packaged hip-{build,code-object,cpu,ptx,rt,rt-sys}
(cd "$user" && cargo fetch -q)
before=$(listing "$packages" "$user")
runs_and_links "$user"
same "$(listing "$packages" "$user")" "$before" "the files outside OUT_DIR"

step "a wrong kernel makes the template fail"
sed -i 's/i < n/i + 1 < n/' "$user/kernels/saxpy.cpp"
(cd "$user" && HIP_PLATFORM=cpu fails_with 'element 1000002' cargo run -q)

step "a build for a GPU can leave hip-cpu out"
sed -i '/^hip-rt = { version/s/ }/, default-features = false }/' "$user/Cargo.toml"
(cd "$user" && cargo tree -q --prefix none) >"$scratch/tree"
grep -q '^hip-rt-sys ' "$scratch/tree" || fail "no dependency tree"
! grep -E '^(hip-cpu|rayon|clap|bindgen) ' "$scratch/tree" || fail "needless dependencies"

step "the docs as on docs.rs: no network, and a toolkit and compiler that cannot work"
sed -i "/^\[dependencies\]/a hip-kernels = { path = \"$packages/hip-kernels-$version\" }" "$user/Cargo.toml"
take_packaged hip-{blas,comm,vendor}
sed -i '/^hip-rt = { version/s/default-features = false/features = ["half"]/' "$user/Cargo.toml"
(
    cd "$user"
    cargo fetch -q
    before=$(listing "$packages" "$user")
    DOCS_RS=1 HIP_PLATFORM=amd ROCM_PATH=/nonexistent CXX=false RUSTDOCFLAGS='-D warnings' \
        cargo doc -q --offline --no-deps -p saxpy -p hip-build -p hip-cpu -p hip-kernels -p hip-rt -p hip-rt-sys
    same "$(listing "$packages" "$user")" "$before" "the files outside OUT_DIR"
)

step "the template from a git URL"
repository=$scratch/repository
git init -q "$repository"
git ls-files -z --cached --others --exclude-standard | tar c --null -T - | tar x -C "$repository"
git -C "$repository" add -A
git -C "$repository" -c user.name=ci -c user.email=ci@localhost commit -qm "The working tree"
user_crate "$scratch/from-git" "git = \"file://$repository\""
runs_and_links "$scratch/from-git"
step passed
