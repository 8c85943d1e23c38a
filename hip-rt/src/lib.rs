#![doc = include_str!("../README.md")]

// Each layer imports only those below it.
mod api;
mod engine;
mod raw;

pub use api::*;
pub use raw::Selected;
pub use raw::cause::Cause;
pub use raw::kernel::KernelInfo;
pub use raw::properties::Properties;
pub use raw::status::Status;

pub use bytemuck::{self, Pod};
#[cfg(feature = "half")]
pub use half;
pub use hip_sys::{self as sys, PLATFORM};
#[cfg(feature = "ndarray")]
pub use ndarray;

/// Includes the launch functions that `hip_build::Kernels` generated from the declaration file
/// with this stem: `include_kernels!("saxpy")` for `kernels/saxpy.rs`.
#[macro_export]
macro_rules! include_kernels {
    ($stem:literal) => {
        include!(concat!(
            env!("OUT_DIR", "`include_kernels!` needs a build.rs that calls `hip_build::Kernels`"),
            "/",
            $stem,
            ".rs"
        ));
    };
}
