use hip_rt::{Cause, Launch, Result};

use crate::stream;
use kernels::{BINS, Tally, WRAP};

mod kernels {
    hip_rt::include_kernels!("memory");
}

#[test]
fn atomics_lose_no_update() -> Result<()> {
    const THREADS: u32 = 4 * 80;
    let stream = stream()?;
    let host = Vec::from_iter((0..THREADS as i32).map(|i| (i * 37) % 1009 - 300));
    let start = Tally { and_bits: u32::MAX, product: 1, last: i32::MIN, ..Tally::default() };
    let (values, mut totals) = (stream.upload(&host)?, stream.upload(&[start])?);
    let mut displaced = stream.zeros(host.len())?;
    // SAFETY: the threads share only `totals`, and that through atomics.
    unsafe { kernels::tally(&stream, Launch::new(4, 80), &values, &mut totals, &mut displaced)? };

    let totals = totals.to_vec()?[0];
    let sum: i32 = host.iter().sum();
    let bits = host.iter().map(|&value| value as u32);
    let expected = Tally {
        wide_sum: bits.clone().map(u64::from).sum(),
        wide_max: u64::from(THREADS - 1) << 32,
        double_sum: f64::from(sum) * 0.25,
        float_sum: sum as f32 * 0.5,
        sum,
        difference: -sum,
        min: *host.iter().min().unwrap(),
        max: *host.iter().max().unwrap(),
        and_bits: 0xfff0_0000,
        or_bits: 0x000f_ffff,
        xor_bits: bits.clone().fold(0, |all, bits| all ^ bits),
        wrapping_up: THREADS % (WRAP + 1),
        wrapping_down: WRAP + 1 - THREADS % (WRAP + 1),
        product: bits.fold(1, |all, bits| all.wrapping_mul(bits | 1)),
        last: totals.last,
    };
    assert_eq!(totals, expected);

    // Each value was either displaced by an exchange, or is still there.
    let mut seen = [displaced.to_vec()?, vec![totals.last]].concat();
    let mut given = [host, vec![start.last]].concat();
    seen.sort_unstable();
    given.sort_unstable();
    assert_eq!(seen, given);
    Ok(())
}

#[test]
fn atomics_work_in_shared_memory() -> Result<()> {
    let stream = stream()?;
    let host = Vec::from_iter((0..1000).map(|i| i * i / 7));
    let (values, mut bins) = (stream.upload(&host)?, stream.zeros(BINS)?);
    // SAFETY: the kernel reads `n` values and adds atomically to `BINS` bins.
    unsafe { kernels::histogram(&stream, Launch::new(3, 128), &values, host.len(), &mut bins)? };
    let mut expected = [0; BINS];
    host.iter().for_each(|&value| expected[value as usize % BINS] += 1);
    assert_eq!(bins.to_vec()?, expected);
    Ok(())
}

#[test]
fn a_fence_publishes_writes_to_other_blocks() -> Result<()> {
    let stream = stream()?;
    let (mut partial, mut tickets, mut out) =
        (stream.zeros(40)?, stream.zeros(1)?, stream.zeros(1)?);
    let launch = Launch::new(40, 64);
    // SAFETY: `partial` has an element for each block, which is read only after its fence.
    unsafe { kernels::sum_by_last_block(&stream, launch, &mut partial, &mut tickets, &mut out)? };
    assert_eq!(out.to_vec()?, [40 * 41 / 2]);
    Ok(())
}

#[test]
fn a_kernel_reads_a_constant_array_and_updates_a_variable() -> Result<()> {
    let stream = stream()?;
    let host = [9, 8, 7, 6, 5, 4, 3, 2, 1, 0];
    kernels::table.on(&stream)?.copy_from_host(&host)?;
    let mut out = stream.zeros(10)?;
    // SAFETY: both arrays have an element for each thread, and no other test uses the variables.
    unsafe { kernels::read_table(&stream, Launch::new(1, 10), &mut out)? };
    assert_eq!(out.to_vec()?, host);
    assert_eq!(kernels::calls.on(&stream)?.to_vec()?, [110]);
    Ok(())
}

#[test]
fn a_symbol_that_no_kernel_uses_round_trips_within_its_bounds() -> Result<()> {
    let stream = stream()?;
    let mut symbol = kernels::unused_constant.on(&stream)?;
    symbol.slice_mut(7..)?.copy_from_host(&[1, 2, 3])?;
    let error = symbol.copy_from_host(&[5; 11]).unwrap_err();
    assert!(matches!(error.cause(), Cause::Shape(_)), "{error}");
    assert_eq!(symbol.to_vec()?, [0, 0, 0, 0, 0, 0, 0, 1, 2, 3]);
    Ok(())
}

#[test]
fn a_static_symbol_starts_with_its_initialiser() -> Result<()> {
    assert_eq!(kernels::unused_global.on(&stream()?)?.to_vec()?, [1.5, 2.5, 3.5]);
    Ok(())
}

#[test]
fn a_two_dimensional_symbol_in_a_namespace_is_a_buffer_of_rows() -> Result<()> {
    let stream = stream()?;
    let mut weights = kernels::WEIGHTS.on(&stream)?;
    weights.copy_from_host(&[[1.0, 2.0, 3.0], [4.0, 5.0, 6.0]])?;
    // SAFETY: there is one thread for each weight, in the stream that holds them.
    unsafe { kernels::double_weights(&stream, Launch::new(1, (3, 2)))? };
    assert_eq!(weights.to_vec()?, [[2.0, 4.0, 6.0], [8.0, 10.0, 12.0]]);
    Ok(())
}
