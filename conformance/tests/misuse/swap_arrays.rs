//! One buffer's memory cannot be traded for another's.

fn main() -> hip_rt::Result<()> {
    let stream = hip_rt::Device::new(0)?.stream()?;
    let (mut a, mut b) = (stream.zeros::<u32>(4)?, stream.zeros::<u32>(4)?);
    std::mem::swap(&mut *a, &mut *b);
    Ok(())
}
