//! A launch needs `unsafe`.

use hip_conformance::runtime::kernels;

fn main() -> hip_rt::Result<()> {
    let stream = hip_rt::Device::new(0)?.stream()?;
    kernels::dawdle(&stream, hip_rt::Launch::new(1, 1), 1)?;
    Ok(())
}
