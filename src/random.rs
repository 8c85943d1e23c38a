//! Uniform random numbers.

use hip_rt::{Cause, DeviceSlice, Result};

use crate::grid::{BATCH, writing};
use crate::{Summable, kernels};

/// Queues filling `out` with uniform random numbers: floats in [0, 1), or any integers.
///
/// An element depends only on its type, `seed` and its index, and is the same on every platform.
/// Floats are multiples of 2^-p, where p is the type's precision: 53, 24, 11 for `f16` and 8 for
/// `bf16`. The generator is wyrand, which is not fit for cryptography.
///
/// ```
/// let stream = hip_rt::Device::new(0)?.stream()?;
/// let mut x = stream.zeros::<f32>(1000)?;
/// hip_kernels::fill_uniform(&mut x, 7)?;
/// let mean = x.to_vec()?.iter().sum::<f32>() / 1000.0;
/// assert!((mean - 0.5).abs() < 0.05);
/// # Ok::<(), hip_rt::Error>(())
/// ```
#[track_caller]
pub fn fill_uniform<T: Summable>(out: &mut DeviceSlice<T>, seed: u64) -> Result<()> {
    fill_uniform_from(out, seed, 0)
}

/// Queues filling `out` with the numbers that [`fill_uniform`] gives from `first_index` on, so
/// that each process can make its own part of one large array.
///
/// # Errors
///
/// If an index would not fit in 64 bits.
#[track_caller]
pub fn fill_uniform_from<T: Summable>(
    out: &mut DeviceSlice<T>,
    seed: u64,
    first_index: u64,
) -> Result<()> {
    let state = state(seed, first_index, out.len())?;
    // SAFETY: with this launch, the kernel writes each element once.
    unsafe { kernels::fill_uniform(writing::<T>(out.len(), BATCH), out, state, first_index) }
}

/// The generator's state for `seed`, once `len` indices from `first_index` on are known to exist.
#[track_caller]
pub(crate) fn state(seed: u64, first_index: u64, len: usize) -> Result<u64> {
    if first_index.checked_add(len as u64).is_none() {
        let problem = format!("{len} elements from index {first_index} on pass 2^64");
        return Err(Cause::Invalid(problem).into());
    }
    // SplitMix64's finaliser, which takes similar seeds to unrelated states.
    let z = (seed ^ (seed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    Ok(z ^ (z >> 31))
}
