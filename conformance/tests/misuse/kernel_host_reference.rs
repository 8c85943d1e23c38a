//! A kernel cannot take a reference to the host's memory.

use hip_conformance::runtime::kernels;

fn main() -> hip_rt::Result<()> {
    let stream = hip_rt::Device::new(0)?.stream()?;
    struct Host(u32);
    let (launch, gate) = (hip_rt::Launch::new(1, 1), std::ptr::null());
    unsafe { kernels::wait_at_gate(&stream, launch, gate, &mut Host(0)) }?;
    Ok(())
}
