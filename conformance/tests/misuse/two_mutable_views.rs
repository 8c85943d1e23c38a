//! Two views that may overlap cannot both write.

fn main() -> hip_rt::Result<()> {
    let stream = hip_rt::Device::new(0)?.stream()?;
    let mut buffer = stream.zeros::<u32>(4)?;
    let mut first = buffer.slice_mut(..3)?;
    let mut second = buffer.slice_mut(1..)?;
    first.fill(1)?;
    second.fill(2)?;
    Ok(())
}
