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
#[cfg(feature = "complex")]
pub use num_complex;

/// Includes the launch functions that `hip_build::Kernels` generated from the declaration file
/// with this stem: `include_kernels!("saxpy")` for `kernels/saxpy.rs`.
///
/// An error about `OUT_DIR` means that the package has no `build.rs` that calls `Kernels`.
#[macro_export]
macro_rules! include_kernels {
    ($stem:literal) => {
        // rust-analyzer cannot follow an `env!` that has a message of its own.
        include!(concat!(env!("OUT_DIR"), "/", $stem, ".rs"));
    };
}
