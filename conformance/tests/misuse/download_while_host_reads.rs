//! Pinned memory cannot be written while the host reads it.

fn main() -> hip_rt::Result<()> {
    let stream = hip_rt::Device::new(0)?.stream()?;
    let (mut pinned, buffer) = (stream.pinned::<u32>(4)?, stream.zeros::<u32>(4)?);
    let host = pinned.read()?;
    pinned.copy_from(&buffer)?;
    println!("{}", host[3]);
    Ok(())
}
