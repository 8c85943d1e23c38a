//! A trait of kernels holds only for the types that have them all.

fn needs<T: hip_conformance::declarations::Float>() {}

fn main() {
    needs::<i32>();
}
