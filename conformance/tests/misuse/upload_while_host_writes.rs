//! Pinned memory cannot go on the bus while the host writes it.

fn main() -> hip_rt::Result<()> {
    let stream = hip_rt::Device::new(0)?.stream()?;
    let (mut pinned, mut buffer) = (stream.pinned::<u32>(4)?, stream.zeros::<u32>(4)?);
    let mut host = pinned.write()?;
    buffer.copy_from(&pinned)?;
    host[3] = 9;
    Ok(())
}
