//! Compiles the suite's kernels.

use hip_build::{Kernels, Toolkit};

fn main() {
    Kernels::compile_all([
        Kernels::new("kernels/arguments.rs"),
        Kernels::new("kernels/declarations.rs"),
        Kernels::new("kernels/interop.rs")
            .file("kernels/interop_library.cpp")
            .file("kernels/host_api.cpp")
            .define("OFFSET", "5"),
        Kernels::new("kernels/launches.rs"),
        Kernels::new("kernels/math.rs"),
        Kernels::new("kernels/memory.rs"),
        // The tests of the host side send billions of elements through these.
        Kernels::new("kernels/runtime.rs").cpu_checks(false),
        Kernels::new("kernels/strays.rs"),
        Kernels::new("kernels/waves.rs"),
    ]);

    // Lets a case that cannot run on this platform be reported as skipped.
    let toolkit = Toolkit::find().unwrap_or_else(|error| error.exit());
    println!("cargo::rustc-check-cfg=cfg(hip_amd, hip_nvidia, hip_cpu)");
    println!("cargo::rustc-cfg=hip_{}", toolkit.platform());
}
