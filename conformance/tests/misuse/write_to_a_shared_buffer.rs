//! Other streams may be reading a shared buffer.

use hip_rt::{Device, Result};

fn main() -> Result<()> {
    let stream = Device::new(0)?.stream()?;
    let table = stream.zeros::<u32>(4)?.into_shared()?;
    table.fill(1)
}
