//! Compiles the peers that are written in C++.

fn main() {
    hip_build::Kernels::new("kernels/peers.rs").file("kernels/segmented.cpp").compile();
}
