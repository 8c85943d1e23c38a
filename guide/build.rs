//! Compiles the guide's kernels.

fn main() {
    hip_build::Kernels::new("kernels/guide.rs").compile();

    // Only the tests need this, to tell whether they run on `cpu`.
    let toolkit = hip_build::Toolkit::find().unwrap_or_else(|error| error.exit());
    println!("cargo::rustc-check-cfg=cfg(hip_amd, hip_nvidia, hip_cpu)");
    println!("cargo::rustc-cfg=hip_{}", toolkit.platform());
}
