//! The suite for every platform, against plain loops in `Complex<f64>`.

mod errors;
mod gemm;
mod large;
mod reference;
mod streams;
mod triangular;

fn stream() -> hip_rt::Stream {
    hip_rt::Device::new(0).unwrap().stream().unwrap()
}
