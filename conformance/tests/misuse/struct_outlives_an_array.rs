//! A struct cannot hold an array that is gone.

use hip_conformance::declarations::Sources;

fn main() -> hip_rt::Result<()> {
    let buffer = hip_rt::Device::new(0)?.stream()?.zeros(1)?;
    let sources = Sources { x: &buffer, y: &buffer, z: None };
    drop(buffer);
    println!("{sources:?}");
    Ok(())
}
