//! A buffer cannot change streams under a view.

fn main() -> hip_rt::Result<()> {
    let stream = hip_rt::Device::new(0)?.stream()?;
    let mut buffer = stream.zeros::<u32>(4)?;
    let view = buffer.slice(..)?;
    buffer.move_to(&stream.device().stream()?)?;
    view.to_vec()?;
    Ok(())
}
