//! Passes that move bytes and do nothing else: the device's limits.

use anyhow::Result;
use hip_rt::{Buffer, Launch, Stream};

use crate::kernels;
use crate::timing::on_device;

const PACK_BYTES: usize = 16;

/// Random words, since a card can move zeros faster.
fn words(stream: &Stream, bytes: usize) -> Result<Buffer<u32>> {
    let mut words = stream.zeros::<u32>(bytes / 4)?;
    hip_kernels::fill_uniform::<i32>(&mut *words.cast_mut()?, 1)?;
    Ok(words)
}

pub fn read_us(stream: &Stream, bytes: usize) -> Result<f64> {
    let (x, mut odd, packs) = (words(stream, bytes)?, stream.zeros(1)?, bytes / PACK_BYTES);
    let launch = Launch::covering(packs.div_ceil(kernels::READS as usize));
    on_device(stream, || {
        // SAFETY: `x` holds that many aligned packs, and threads write the same value to `odd`.
        Ok(unsafe { kernels::read_only(stream, launch, &x, &mut odd, packs) }?)
    })
}

pub fn write_us(stream: &Stream, bytes: usize) -> Result<f64> {
    let (mut out, packs) = (words(stream, bytes)?, bytes / PACK_BYTES);
    let launch = Launch::covering(packs);
    on_device(stream, || {
        // SAFETY: `out` holds that many aligned packs.
        Ok(unsafe { kernels::write_only(stream, launch, &mut out, packs) }?)
    })
}

/// The time to read two arrays of `bytes` and write a third.
pub fn read_read_write_us(stream: &Stream, bytes: usize) -> Result<f64> {
    let (a, b, mut out) = (words(stream, bytes)?, words(stream, bytes)?, words(stream, bytes)?);
    let packs = bytes / PACK_BYTES;
    let launch = Launch::covering(packs);
    on_device(stream, || {
        // SAFETY: each holds that many aligned packs.
        Ok(unsafe { kernels::read_read_write(stream, launch, &a, &b, &mut out, packs) }?)
    })
}
