//! A shared view cannot write.

fn main() -> hip_rt::Result<()> {
    let stream = hip_rt::Device::new(0)?.stream()?;
    let buffer = stream.zeros::<u32>(4)?;
    buffer.slice(..)?.fill(1)?;
    Ok(())
}
