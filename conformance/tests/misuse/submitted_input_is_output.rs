//! A submission borrows its arrays as a launch does.

use hip_rt::{Device, Result};

fn main() -> Result<()> {
    let stream = Device::new(0)?.stream()?;
    let mut buffer = stream.zeros::<u32>(4)?;
    stream.submit((&buffer, &mut buffer), |_, _| Ok(()))
}
