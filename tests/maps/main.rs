//! The maps behind features, on whichever device the build is for.

mod arithmetic;
mod casts;
mod normal;
mod number;
mod shapes;

use hip_rt::{Device, Result, Stream};

fn stream() -> Result<Stream> {
    Device::new(0)?.stream()
}
