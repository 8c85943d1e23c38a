//! One buffer cannot be a kernel's input and its output.

use hip_conformance::runtime::kernels;

fn main() -> hip_rt::Result<()> {
    let stream = hip_rt::Device::new(0)?.stream()?;
    let (launch, mut matrix) = (hip_rt::Launch::new(1, 1), stream.zeros_2d::<u32>(1, 1)?);
    unsafe { kernels::mix(&stream, launch, &mut matrix, 1, &matrix, 1, 1, 0) }?;
    Ok(())
}
