//! The host's elements cannot be kept past their guard.

fn main() -> hip_rt::Result<()> {
    let stream = hip_rt::Device::new(0)?.stream()?;
    let pinned = stream.pinned::<u32>(4)?;
    let guard = pinned.read()?;
    let host: &[u32] = &guard;
    drop(guard);
    println!("{}", host[3]);
    Ok(())
}
