//! Compiles the suite's kernels.

use hip_build::Kernels;

fn main() {
    Kernels::compile_all([
        Kernels::new("kernels/arguments.rs"),
        Kernels::new("kernels/interop.rs")
            .file("kernels/interop_library.cpp")
            .define("OFFSET", "5"),
        Kernels::new("kernels/launches.rs"),
        Kernels::new("kernels/math.rs"),
        Kernels::new("kernels/memory.rs"),
        Kernels::new("kernels/waves.rs"),
    ]);
}
