//! One side of an overlap cannot read what the other writes.

fn main() -> hip_rt::Result<()> {
    let stream = hip_rt::Device::new(0)?.stream()?;
    let mut buffer = stream.zeros::<u32>(4)?;
    stream.overlap(|_| buffer.fill(1), |_| buffer.to_vec())?;
    Ok(())
}
