//! Compiles the kernels. A program carries only those whose launch functions it includes.

use hip_build::Kernels;

fn main() {
    let root = std::env::current_dir().expect("cargo runs this in the package's folder");
    // hip-build instantiates these headers with the functions of other crates.
    println!("cargo::metadata=include={}/kernels", root.display());
    // These kernels are known to pass the checks of `cpu`, which CI turns on with this variable.
    println!("cargo::rerun-if-env-changed=HIP_KERNELS_CPU_CHECKS");
    let checks = std::env::var_os("HIP_KERNELS_CPU_CHECKS").is_some();
    let all = [
        Kernels::new("kernels/sums.rs"),
        #[cfg(feature = "dot")]
        Kernels::new("kernels/dot.rs"),
        #[cfg(feature = "extremes")]
        Kernels::new("kernels/extremes.rs"),
        #[cfg(feature = "statistics")]
        Kernels::new("kernels/statistics.rs"),
        #[cfg(feature = "arithmetic")]
        Kernels::new("kernels/arithmetic.rs"),
        #[cfg(feature = "casts")]
        Kernels::new("kernels/casts.rs"),
        #[cfg(feature = "normal")]
        Kernels::new("kernels/normal.rs"),
        Kernels::new("kernels/library.rs"),
        #[cfg(feature = "gather")]
        Kernels::new("kernels/gather.rs"),
        #[cfg(feature = "histogram")]
        Kernels::new("kernels/histogram.rs"),
        #[cfg(feature = "labels")]
        Kernels::new("kernels/labels.rs"),
        #[cfg(feature = "scan")]
        Kernels::new("kernels/scan.rs"),
        #[cfg(feature = "sort-common")]
        Kernels::new("kernels/sort.rs").define("HIP_KERNELS_SORT_KEYS", &*sort_keys()),
        #[cfg(feature = "transpose")]
        Kernels::new("kernels/transpose.rs"),
        Kernels::new("kernels/examples/cg.rs"),
        Kernels::new("kernels/examples/halo.rs"),
        Kernels::new("kernels/examples/hello_grid.rs"),
        #[cfg(feature = "kmeans")]
        Kernels::new("kernels/examples/kmeans.rs"),
        Kernels::new("kernels/examples/stress.rs"),
        Kernels::new("kernels/examples/symbols.rs"),
        Kernels::new("kernels/examples/vector_add.rs"),
    ];
    Kernels::compile_all(all.map(|kernels| kernels.cpu_checks(checks)));
}

/// The C++ types of the keys whose features are on.
#[cfg(feature = "sort-common")]
fn sort_keys() -> String {
    let keys = [
        cfg!(feature = "sort-f32").then_some("float"),
        cfg!(feature = "sort-f64").then_some("double"),
        cfg!(feature = "sort-i32").then_some("int32_t"),
        cfg!(feature = "sort-i64").then_some("int64_t"),
        cfg!(feature = "sort-u32").then_some("uint32_t"),
        cfg!(feature = "sort-u64").then_some("uint64_t"),
    ];
    Vec::from_iter(keys.into_iter().flatten()).join(",")
}
