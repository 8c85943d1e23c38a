//! Normal random numbers.

use hip_rt::{DeviceSlice, Result};

use crate::grid::{BATCH, writing};
use crate::random::state;
pub use declared::Normal;

mod declared {
    hip_rt::include_kernels!("normal");
}

/// Queues filling `out` with normal random numbers of mean 0 and variance 1.
///
/// An element depends only on its type, `seed` and its index. The numbers are unrelated to
/// [`fill_uniform`](crate::fill_uniform)'s for the same seed. An `f32` is within ±6.8 and an `f64`
/// within ±9.5; an `f16` or a `bf16` is the `f32`, rounded.
///
/// ```
/// let stream = hip_rt::Device::new(0)?.stream()?;
/// let mut x = stream.zeros::<f32>(10_000)?;
/// hip_kernels::fill_normal(&mut x, 7)?;
/// let variance = x.to_vec()?.iter().map(|x| x * x).sum::<f32>() / 10_000.0;
/// assert!((variance - 1.0).abs() < 0.05);
/// # Ok::<(), hip_rt::Error>(())
/// ```
#[track_caller]
pub fn fill_normal<T: Normal>(out: &mut DeviceSlice<T>, seed: u64) -> Result<()> {
    fill_normal_from(out, seed, 0)
}

/// Queues filling `out` with the numbers that [`fill_normal`] gives from `first_index` on, so that
/// each process can make its own part of one large array.
///
/// # Errors
///
/// If an index would not fit in 64 bits.
#[track_caller]
pub fn fill_normal_from<T: Normal>(
    out: &mut DeviceSlice<T>,
    seed: u64,
    first_index: u64,
) -> Result<()> {
    // Any constant does that takes a seed far from those that people choose.
    let state = state(seed ^ u64::from_be_bytes(*b"a normal"), first_index, out.len())?;
    // SAFETY: with this launch, the kernel writes each element once.
    unsafe { declared::fill_normal(writing::<T>(out.len(), BATCH), out, state, first_index) }
}
