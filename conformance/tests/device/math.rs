use hip_rt::{Launch, Result};

use crate::stream;
use kernels::FUNCTIONS;

mod kernels {
    hip_rt::include_kernels!("math");
}

const ARGUMENTS: [f32; 4] = [0.125, 0.75, 2.5, 2.875];

fn one_thread_each<T>(arguments: &[T]) -> Launch {
    Launch::new(1, arguments.len())
}

#[rustfmt::skip]
fn library(x: f64) -> [f64; FUNCTIONS] {
    let y = 1.25;
    [
        x.sqrt(), 1.0 / x.sqrt(), x.cbrt(), x.exp(), x.exp2(), x.ln(), x.log2(),
        x.log10(), x.ln_1p(), x.sin(), x.cos(), x.tanh(), x.atan2(y), x.powf(y),
        x.hypot(y), x % y, x.floor(), x.ceil(), x, x.min(y), x.max(y),
        x.mul_add(y, x),
    ]
}

/// Compares a row for each of `ARGUMENTS` with `reference`, to a relative `tolerance`.
fn assert_close<T: Into<f64>, const N: usize>(
    rows: Vec<[T; N]>,
    reference: fn(f64) -> [f64; N],
    tolerance: f64,
) {
    assert_eq!(rows.len(), ARGUMENTS.len());
    for (x, row) in ARGUMENTS.into_iter().zip(rows) {
        for (index, (found, exact)) in
            row.map(T::into).into_iter().zip(reference(x.into())).enumerate()
        {
            let close = (found - exact).abs() <= tolerance * exact.abs();
            assert!(close, "function {index} of {x} is {found}, not {exact}");
        }
    }
}

#[test]
fn single_precision_functions_are_accurate_by_either_name() -> Result<()> {
    let stream = stream()?;
    let arguments = stream.upload(&ARGUMENTS)?;
    for kernel in [kernels::overloaded::<f32>, kernels::suffixed] {
        let mut out = stream.zeros(ARGUMENTS.len())?;
        // SAFETY: both buffers have an element for each thread.
        unsafe { kernel(&stream, one_thread_each(&ARGUMENTS), &arguments, &mut out)? };
        assert_close(out.to_vec()?, library, 4.0 * f64::from(f32::EPSILON));
    }
    Ok(())
}

#[test]
fn double_precision_functions_are_accurate() -> Result<()> {
    let stream = stream()?;
    let arguments = stream.upload(&ARGUMENTS.map(f64::from))?;
    let mut out = stream.zeros(ARGUMENTS.len())?;
    // SAFETY: both buffers have an element for each thread.
    unsafe { kernels::overloaded(&stream, one_thread_each(&ARGUMENTS), &arguments, &mut out)? };
    assert_close(out.to_vec()?, library, 4.0 * f64::EPSILON);
    Ok(())
}

#[test]
fn fast_functions_are_close() -> Result<()> {
    let stream = stream()?;
    let (arguments, mut out) = (stream.upload(&ARGUMENTS)?, stream.zeros(ARGUMENTS.len())?);
    // SAFETY: both buffers have an element for each thread.
    unsafe { kernels::approximate(&stream, one_thread_each(&ARGUMENTS), &arguments, &mut out)? };
    let reference = |x: f64| [x.exp(), x.ln(), x.sin(), x.cos(), x.powf(1.25), x / 1.25];
    assert_close(out.to_vec()?, reference, 1e-4);
    Ok(())
}

#[test]
fn bit_intrinsics_are_exact() -> Result<()> {
    let stream = stream()?;
    let host = [0, 1, 1 << 31, 1 << 32, 1 << 63, 0x0123_4567_89ab_cdef, u64::MAX];
    let (arguments, mut out) = (stream.upload(&host)?, stream.zeros(host.len())?);
    // SAFETY: both buffers have an element for each thread.
    unsafe { kernels::bits(&stream, one_thread_each(&host), &arguments, &mut out)? };
    let first_set = |bits: u64| {
        if bits == 0 { 0 } else { bits.trailing_zeros() + 1 }
    };
    let expected = host.map(|wide| {
        let narrow = wide as u32;
        [
            narrow.count_ones().into(),
            wide.count_ones().into(),
            narrow.leading_zeros().into(),
            wide.leading_zeros().into(),
            first_set(narrow.into()).into(),
            first_set(wide).into(),
            narrow.reverse_bits().into(),
            wide.reverse_bits(),
            u64::from(narrow).pow(2) >> 32,
            (u128::from(wide).pow(2) >> 64) as u64,
        ]
    });
    assert_eq!(out.to_vec()?, expected);
    Ok(())
}

#[test]
fn conversions_round_as_they_are_named() -> Result<()> {
    let stream = stream()?;
    let host = [0.25_f32, 0.5, 1.5, 2.5, -2.5, -7.75, 1e6];
    let (arguments, mut out) = (stream.upload(&host)?, stream.zeros(host.len())?);
    // SAFETY: both buffers have an element for each thread.
    unsafe { kernels::conversions(&stream, one_thread_each(&host), &arguments, &mut out)? };
    let bits = |x: f32| x.to_bits() as i32;
    let expected = host.map(|x| {
        let [even, zero, down, up] =
            [x.round_ties_even(), x.trunc(), x.floor(), x.ceil()].map(|x| x as i32);
        [bits(x), bits(-x), even, zero, down, up, bits(x.clamp(0.0, 1.0)), i32::from(x < 0.0)]
    });
    assert_eq!(out.to_vec()?, expected);
    Ok(())
}

#[test]
fn min_and_max_compare_by_value() -> Result<()> {
    let stream = stream()?;
    let mut out = stream.zeros(1)?;
    // SAFETY: one thread writes one element.
    unsafe { kernels::extremes(&stream, Launch::new(1, 1), -1, 5, &mut out)? };
    assert_eq!(out.to_vec()?, [[-1.0, 5.0, -1.0, 5.0, -1.0, -5.0, 5.0, 5.0]]);
    Ok(())
}

#[test]
fn min_and_max_of_two_types_are_doubles() -> Result<()> {
    let stream = stream()?;
    let mut out = stream.zeros(1)?;
    // SAFETY: one thread writes one element.
    unsafe { kernels::halved_extremes(&stream, Launch::new(1, 1), 7, 9, &mut out)? };
    assert_eq!(out.to_vec()?, [[3.5, 3.0, 3.5, 4.5, 3.5, 12.0, 4.5, 3.5, 3.5, 16777217.0]]);
    Ok(())
}

#[test]
fn a_constructor_converts_its_arguments_and_spreads_a_single_one() -> Result<()> {
    let stream = stream()?;
    let (scale, mut out) = (stream.upload(&[[2.0; 4]])?, stream.zeros(1)?);
    // SAFETY: one thread uses one element of each.
    unsafe { kernels::constructed(&stream, Launch::new(1, 1), &scale, &mut out)? };
    assert_eq!(out.to_vec()?, [[12.0, 14.0, 16.0, 118.0, 8.0, 10.0, 1.0, -2.0]]);
    Ok(())
}
