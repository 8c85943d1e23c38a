//! Here the answer comes from another file's device code.

fn main() {
    hip_build::Kernels::new("kernels/answer.rs")
        .file("kernels/elsewhere.cpp")
        .flag("-DANSWER=elsewhere()")
        .relocatable(true)
        .compile();
}
