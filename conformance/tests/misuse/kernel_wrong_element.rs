//! A kernel's pointer takes only its own element type.

use hip_conformance::runtime::kernels;

fn main() -> hip_rt::Result<()> {
    let stream = hip_rt::Device::new(0)?.stream()?;
    let (launch, gate) = (hip_rt::Launch::new(1, 1), std::ptr::null());
    let mut floats = stream.zeros::<f32>(1)?;
    unsafe { kernels::wait_at_gate(&stream, launch, gate, &mut floats) }?;
    Ok(())
}
