//! Lets this crate's tests find the runtime.

fn main() {
    hip_build::link();
}
