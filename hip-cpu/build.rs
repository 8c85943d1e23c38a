//! The tests load C++ programs, which must find this crate's functions in the test binary.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-link-arg-tests=-rdynamic");
}
