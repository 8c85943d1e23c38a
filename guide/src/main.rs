//! Runs each version of the guide's program, and checks its output.

#![forbid(unsafe_code)]

use std::time::Instant;

use hip_guide::{FRAME, VERSIONS, host, release_memory, time_of_filter};
use hip_rt::Device;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let stream = Device::new(0)?.stream()?;
    let table = stream.upload(&host::table())?;

    println!("the filter takes {:.1?} on the device", time_of_filter(&stream, &table)?);
    let frames = host::frames(100);
    let right: Vec<_> = frames.iter().map(host::filter).collect();
    for (name, version) in VERSIONS {
        let mut out = vec![[0.0; FRAME]; frames.len()];
        let clock = Instant::now();
        version(&stream, &table, &frames, &mut out)?;
        let time = clock.elapsed();
        if out != right {
            return Err(format!("the version `{name}` gives wrong values").into());
        }
        println!("{name:<8} {} frames are right, in {time:.1?}", frames.len());
    }
    println!("the cache held {} bytes", release_memory(stream.device())?);
    Ok(())
}
