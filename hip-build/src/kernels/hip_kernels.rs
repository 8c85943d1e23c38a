//! The little that hip-build knows of hip-kernels, whose macros do the rest.

use std::path::PathBuf;

use super::parse::Variables;

/// Its operators, as a declaration and as C++ name them. The first is the default.
pub const REDUCTIONS: [(&str, &str); 4] =
    [("sum", "Sum"), ("extremes", "Extreme"), ("variance", "Moments"), ("norm", "Norm")];

/// The types that those operators take.
pub const SUMMABLE: [&str; 6] = ["f32", "f64", "i32", "i64", "f16", "bf16"];

/// Whether it can reduce a function whose inputs have these sizes. It reports the others itself.
pub fn reduces(sizes: &[usize]) -> bool {
    sizes.first() > Some(&1) && sizes.len() <= 4 && sizes.iter().all(|size| 16 % size == 0)
}

/// The folder of its headers, if the package that is being built depends on it, or is it.
pub fn headers(variables: Variables) -> Option<PathBuf> {
    if variables("CARGO_MANIFEST_LINKS").as_deref() == Some("hip-kernels") {
        return Some(PathBuf::from(variables("CARGO_MANIFEST_DIR")?).join("kernels"));
    }
    variables("DEP_HIP_KERNELS_INCLUDE").map(PathBuf::from)
}
