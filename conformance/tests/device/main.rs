//! Device code as people write it, driven through hip-rt.
//!
//! Each module has the cases for the file of its name in `kernels/`.

mod arguments;
mod declarations;
#[cfg(not(hip_amd))]
mod host_api;
mod interop;
mod launches;
mod math;
mod memory;
mod waves;

use hip_rt::{Device, Result, Stream};

fn stream() -> Result<Stream> {
    Device::new(0)?.stream()
}
