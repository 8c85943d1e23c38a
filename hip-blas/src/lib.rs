#![doc = include_str!("../README.md")]

#[cfg(all(platform = "cpu", not(feature = "cpu")))]
compile_error!("the platform is `cpu`, but the `cpu` feature of hip-blas is off");

mod batch;
mod element;
mod gemm;
mod job;
mod operand;
mod split;
mod triangular;

#[cfg_attr(platform = "cpu", path = "cpu/mod.rs")]
#[cfg_attr(not(platform = "cpu"), path = "vendor/mod.rs")]
mod backend;
#[cfg(any(platform = "amd", test))]
mod tensile;

pub use batch::{Batch, BatchMut};
pub use element::{Element, Output, Scalar};
pub use gemm::{gemm, gemm_batched};
pub use num_complex::Complex;
pub use operand::{Operand, Transpose};
pub use triangular::{Diagonal, Side, Triangle, syrk, trsm};

/// Opens the vendor's library now, and gives its file. The `cpu` platform has none.
///
/// No program has to call it. It needs no card, so it can tell on a login node that a job would fail.
///
/// # Errors
///
/// If the library is missing, will not open, or lacks a function.
#[track_caller]
pub fn library() -> hip_rt::Result<Option<&'static std::path::Path>> {
    Ok(backend::library()?)
}
