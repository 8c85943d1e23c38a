//! A profiler range ends on the thread that began it.

fn main() -> hip_rt::Result<()> {
    let stream = hip_rt::Device::new(0)?.stream()?;
    let range = hip_rt::ProfilerRange::new("upload");
    std::thread::spawn(move || drop((range, stream)));
    Ok(())
}
