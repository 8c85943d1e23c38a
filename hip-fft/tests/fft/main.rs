//! The suite for every platform, against the definition of the transform in `f64`.

mod errors;
mod streams;
mod values;

fn stream() -> hip_rt::Stream {
    hip_rt::Device::new(0).unwrap().stream().unwrap()
}
