//! Fills and vector addition.

use hip_rt::{Cause, DeviceSlice, Pod, Result};

use crate::grid::{BATCH, writing};
use crate::{Summable, kernels};

/// Queues setting every element of `out` to `value`.
#[track_caller]
pub fn fill<T: Summable>(out: &mut DeviceSlice<T>, value: T) -> Result<()> {
    T::fill(out, value)
}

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
    T::fill_uniform(out, seed, first_index)
}

/// Queues `out[i] = a[i] + b[i]`. Integers wrap.
///
/// ```
/// let stream = hip_rt::Device::new(0)?.stream()?;
/// let (a, b) = (stream.upload(&[1, 2, 3])?, stream.upload(&[10, 20, 30])?);
/// let mut out = stream.zeros::<i32>(3)?;
/// hip_kernels::add(&a, &b, &mut out)?;
/// assert_eq!(out.to_vec()?, [11, 22, 33]);
/// # Ok::<(), hip_rt::Error>(())
/// ```
///
/// # Errors
///
/// If the lengths or the streams differ.
#[track_caller]
pub fn add<T: Summable>(
    a: &DeviceSlice<T>,
    b: &DeviceSlice<T>,
    out: &mut DeviceSlice<T>,
) -> Result<()> {
    T::add(a, b, out)
}

#[track_caller]
pub(crate) fn launch_fill<T: Pod>(out: &mut DeviceSlice<T>, value: T) -> Result<()>
where
    (): kernels::fill::Instance<T>,
{
    let (stream, n) = (out.stream().clone(), out.len());
    // SAFETY: the kernel writes each of `n` elements once.
    unsafe { kernels::fill(&stream, writing::<T>(n, BATCH), out, n, value) }
}

#[track_caller]
pub(crate) fn launch_fill_uniform<T: Pod>(
    out: &mut DeviceSlice<T>,
    seed: u64,
    first_index: u64,
) -> Result<()>
where
    (): kernels::fill_uniform::Instance<T>,
{
    let (stream, n) = (out.stream().clone(), out.len());
    if first_index.checked_add(n as u64).is_none() {
        let problem = format!("{n} elements from index {first_index} on pass 2^64");
        return Err(Cause::Invalid(problem).into());
    }
    let (launch, state) = (writing::<T>(n, BATCH), scramble(seed));
    // SAFETY: the kernel writes each of `n` elements once.
    unsafe { kernels::fill_uniform(&stream, launch, out, n, state, first_index) }
}

/// SplitMix64's finaliser, which takes similar seeds to unrelated states.
fn scramble(seed: u64) -> u64 {
    let z = (seed ^ (seed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    let z = (z ^ (z >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    z ^ (z >> 31)
}

#[track_caller]
pub(crate) fn launch_add<T: Pod>(
    a: &DeviceSlice<T>,
    b: &DeviceSlice<T>,
    out: &mut DeviceSlice<T>,
) -> Result<()>
where
    (): kernels::add::Instance<T>,
{
    let [left, right, n] = [a.len(), b.len(), out.len()];
    if left != n || right != n {
        let problem =
            format!("cannot add {left} and {right} elements into {n}: the lengths differ");
        return Err(Cause::Shape(problem).into());
    }
    // SAFETY: all three have `n` elements, and the kernel writes each once.
    unsafe { kernels::add(a.stream(), writing::<T>(n, 1), a, b, out, n) }
}
