//! Chunks borrow their buffer.

use hip_rt::{Device, Result};

fn main() -> Result<()> {
    let stream = Device::new(0)?.stream()?;
    let mut buffer = stream.zeros::<u32>(4)?;
    let mut chunks = Vec::from_iter(buffer.chunks_mut(2)?);
    buffer.fill(1)?;
    chunks[0].fill(2)
}
