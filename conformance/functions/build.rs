//! Compiles hip-kernels' kernels with this crate's functions.

fn main() {
    hip_build::Kernels::new("kernels/functions.rs").compile();
}
