//! A view of a view still borrows the buffer.

use hip_rt::{Device, Result};

fn main() -> Result<()> {
    let stream = Device::new(0)?.stream()?;
    let mut buffer = stream.zeros::<u32>(4)?;
    let mut row = buffer.matrix_mut(2, 2)?.into_row(1)?;
    drop(buffer);
    row.fill(1)
}
