//! Compiles the peers that are written in C++.

fn main() {
    let peers = hip_build::Kernels::new("kernels/peers.rs").file("kernels/segmented.cpp");
    let peers = peers.file("kernels/libraries.cpp");
    #[cfg(feature = "sort")]
    let peers = peers.file("kernels/primitives.cpp");
    peers.cpu_checks(false).compile();
    #[cfg(feature = "algorithms")]
    hip_build::Kernels::new("kernels/maps.rs").cpu_checks(false).compile();
}
