//! A view cannot outlive its memory.

fn main() -> hip_rt::Result<()> {
    let stream = hip_rt::Device::new(0)?.stream()?;
    let buffer = stream.zeros::<u32>(4)?;
    let view = buffer.slice(1..)?;
    drop(buffer);
    view.to_vec()?;
    Ok(())
}
