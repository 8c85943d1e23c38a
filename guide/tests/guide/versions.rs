//! Each version of the program gives the host's bits.

use hip_guide::{FRAME, VERSIONS, host, release_memory, time_of_filter};
use hip_rt::{Device, Result};

#[test]
fn each_filters_any_number_of_frames() -> Result<()> {
    let stream = Device::new(0)?.stream()?;
    let table = stream.upload(&host::table())?;
    for count in [0, 1, 7] {
        let frames = host::frames(count);
        let right: Vec<_> = frames.iter().map(host::filter).collect();
        for (name, version) in VERSIONS {
            let mut out = vec![[0.0; FRAME]; count];
            version(&stream, &table, &frames, &mut out)?;
            assert!(out == right, "`{name}` is wrong for {count} frames");
        }
    }
    Ok(())
}

#[test]
fn the_filter_takes_time_and_leaves_its_buffers_in_the_cache() -> Result<()> {
    let stream = Device::new(0)?.stream()?;
    let table = stream.upload(&host::table())?;
    assert!(!time_of_filter(&stream, &table)?.is_zero());
    assert!(release_memory(stream.device())? >= size_of::<hip_guide::Signal>());
    Ok(())
}
