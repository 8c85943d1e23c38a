//! Here the answer is a number.

fn main() {
    hip_build::Kernels::new("../kernels/answer.rs")
        .source("../kernels/answer.cpp")
        .define("ANSWER", "1")
        .compile();
}
