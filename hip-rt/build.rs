//! Lets this crate's tests find the runtime, and hands the targets on to users' build scripts.

fn main() {
    hip_build::link();
}
