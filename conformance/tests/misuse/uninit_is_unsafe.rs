//! Uninitialised memory needs `unsafe`.

fn main() -> hip_rt::Result<()> {
    let stream = hip_rt::Device::new(0)?.stream()?;
    stream.uninit::<u32>(4)?;
    Ok(())
}
