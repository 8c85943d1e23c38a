//! Elements must be valid for any bytes.

fn main() -> hip_rt::Result<()> {
    let stream = hip_rt::Device::new(0)?.stream()?;
    stream.zeros::<bool>(4)?;
    Ok(())
}
