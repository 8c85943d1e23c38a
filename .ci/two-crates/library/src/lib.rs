//! Exports generated code, so that the lints for public items see it.

/// The library's kernels.
pub mod kernels {
    hip_rt::include_kernels!("answer");
}
