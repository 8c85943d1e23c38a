//! The generated functions. The cases are in `tests/`.

#![deny(unsafe_code)]

hip_rt::include_kernels!("functions");
