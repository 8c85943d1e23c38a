//! Compiles the peers that are written in C++.

fn main() {
    let peers = hip_build::Kernels::new("kernels/peers.rs").file("kernels/segmented.cpp");
    let peers = peers.file("kernels/libraries.cpp");
    #[cfg(feature = "sort")]
    let peers = peers.file("kernels/primitives.cpp");
    let all = [
        peers,
        #[cfg(feature = "algorithms")]
        hip_build::Kernels::new("kernels/maps.rs"),
        #[cfg(feature = "algorithms")]
        hip_build::Kernels::new("kernels/reductions.rs"),
    ];
    hip_build::Kernels::compile_all(all.map(|kernels| kernels.cpu_checks(false)));
}
