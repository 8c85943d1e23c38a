//! A submission's raw stream is right only inside its closure.

use hip_rt::{Device, Result};

fn main() -> Result<()> {
    let stream = Device::new(0)?.stream()?;
    let mut kept = None;
    stream.submit((), |submission, ()| {
        kept = Some(submission);
        Ok(())
    })
}
