//! An asynchronous copy cannot take a plain slice.

fn main() -> hip_rt::Result<()> {
    let stream = hip_rt::Device::new(0)?.stream()?;
    stream.zeros::<u32>(4)?.copy_from(&[1, 2, 3, 4])?;
    Ok(())
}
