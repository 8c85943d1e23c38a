//! Sets `cfg(platform)`, and lets this crate's tests find the runtime.

fn main() {
    hip_build::Vendor::bind(&[]);
}
