#![doc = include_str!("../README.md")]

#[cfg(all(platform = "cpu", not(feature = "cpu")))]
compile_error!("the platform is `cpu`, but the `cpu` feature of hip-fft is off");

mod array;
mod complex;
mod plan;
mod real;
mod shape;

#[cfg_attr(platform = "cpu", path = "cpu.rs")]
#[cfg_attr(not(platform = "cpu"), path = "vendor.rs")]
mod backend;

pub use array::{Array, Float};
pub use complex::Fft;
pub use num_complex::Complex;
pub use real::RealFft;

/// Opens hipFFT or cuFFT now, with no need of a card, and gives its file. On `cpu` there is none.
///
/// # Errors
///
/// Those that the first plan would meet: the library is missing, broken or incomplete.
#[track_caller]
pub fn library() -> hip_rt::Result<Option<&'static std::path::Path>> {
    Ok(backend::library()?)
}
