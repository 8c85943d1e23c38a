//! `fill_normal`: Box and Muller's numbers, the same everywhere.

use std::f64::consts::PI;

use hip_kernels::{Normal, fill_normal, fill_normal_from, fill_uniform_from};
use hip_rt::Result;
use hip_rt::bytemuck::cast_slice;
use hip_rt::half::{bf16, f16};

use crate::number::{Number, assert_same};
use crate::stream;

fn normal<T: Normal>(seed: u64, first: u64, len: usize) -> Result<Vec<T>> {
    let mut x = stream()?.zeros(len)?;
    fill_normal_from(&mut x, seed, first)?;
    x.to_vec()
}

/// The random words behind the normal numbers of `seed`.
fn words(seed: u64, len: usize) -> Result<Vec<u64>> {
    let mut words = stream()?.zeros::<i64>(len)?;
    fill_uniform_from(&mut words, seed ^ u64::from_be_bytes(*b"a normal"), 0)?;
    Ok(cast_slice(&words.to_vec()?).to_vec())
}

/// With the host's own logarithm, sine and cosine. `direction` fills its word from the top.
fn box_muller(uniform: f64, direction: i64, axis: u64) -> [f64; 2] {
    let (radius, angle) = ((-2.0 * uniform.ln()).sqrt(), direction as f64 * PI / 2_f64.powi(65));
    let radius = if axis & 1 == 1 { -radius } else { radius };
    let (along, across) = (radius * angle.cos(), radius * angle.sin());
    if axis & 2 == 2 { [across, along] } else { [along, across] }
}

#[test]
fn the_series_are_right_to_a_few_units_of_the_last_digit() -> Result<()> {
    let words = words(5, 100_000)?;
    let singles = words.iter().flat_map(|&word| {
        let uniform = ((word >> 32) as f32).mul_add(2_f32.powi(-32), 2_f32.powi(-33));
        box_muller(uniform.into(), (((word & !3) | 2) << 32) as i64, word)
    });
    for (got, expected) in normal::<f32>(5, 0, 200_000)?.into_iter().zip(singles) {
        let error = (f64::from(got) - expected).abs();
        assert!(error <= 4.0 * f64::from(f32::EPSILON) * expected.abs(), "{got} for {expected}");
    }
    let doubles = words.chunks(2).flat_map(|pair| {
        let uniform = (pair[0] as f64).mul_add(2_f64.powi(-64), 2_f64.powi(-65));
        box_muller(uniform, ((pair[1] & !3) | 2) as i64, pair[1])
    });
    for (got, expected) in normal::<f64>(5, 0, 100_000)?.into_iter().zip(doubles) {
        assert!(
            (got - expected).abs() <= 5.0 * f64::EPSILON * expected.abs(),
            "{got} for {expected}"
        );
    }
    Ok(())
}

/// The checksums are of this kernel's own numbers on `cpu`, which the test above bounds.
#[test]
fn every_platform_gives_the_same_bits() -> Result<()> {
    let checksum = |words: &[u32]| {
        words.iter().fold(0_u64, |sum, &word| sum.wrapping_mul(1_000_003).wrapping_add(word.into()))
    };
    let first = (1 << 40) + 1;
    let singles = checksum(cast_slice(&normal::<f32>(42, first, 100_000)?));
    let doubles = checksum(cast_slice(&normal::<f64>(42, first, 100_000)?));
    assert_eq!([singles, doubles], [14_812_461_657_860_546_019, 5_838_488_127_971_383_178]);
    Ok(())
}

fn part_of<T: Normal + Number>(whole: &[f64]) -> Result<()> {
    let stream = stream()?;
    for (start, first, len) in [(0, 0, 9000), (0, 1, 9000), (3, 0, 500), (5, 7, 3), (1, 2, 0)] {
        let mut expected = vec![T::of(99.0); start + len + 1];
        let mut out = stream.upload(&expected)?;
        fill_normal_from(&mut *out.slice_mut(start..start + len)?, 8, first as u64)?;
        (0..len).for_each(|i| expected[start + i] = T::of(whole[first + i]));
        assert_same(&out.to_vec()?, &expected, |_| format!("{len} from {first} at {start}"));
    }
    Ok(())
}

#[test]
fn a_part_equals_that_stretch_of_the_whole() -> Result<()> {
    let singles = Vec::from_iter(normal::<f32>(8, 0, 10_000)?.into_iter().map(f64::from));
    part_of::<f32>(&singles)?;
    part_of::<f16>(&singles)?;
    part_of::<bf16>(&singles)?;
    part_of::<f64>(&normal(8, 0, 10_000)?)
}

#[test]
fn an_index_past_64_bits_is_an_error() {
    let error = normal::<f32>(0, u64::MAX - 1, 3).unwrap_err();
    assert!(error.to_string().contains("pass 2^64"), "{error}");
}

fn spread<T: Normal + Number>() -> Result<()> {
    const LEN: usize = 400_000;
    let mut x = stream()?.zeros::<T>(LEN)?;
    fill_normal(&mut x, 1)?;
    let x = Vec::from_iter(x.to_vec()?.into_iter().map(T::to_f64));
    // Each statistic of an element and the next, with its mean and its variance.
    let beyond_3 = 0.002_699_796;
    type OfPair = fn(f64, f64) -> f64;
    let statistics: [(OfPair, f64, f64); 7] = [
        (|a, _| a, 0.0, 1.0),
        (|a, _| a * a, 1.0, 2.0),
        (|a, _| a.powi(3), 0.0, 15.0),
        (|a, _| a.powi(4), 3.0, 96.0),
        (|a, _| f64::from(a.abs() > 3.0), beyond_3, beyond_3),
        (|a, b| a * b, 0.0, 1.0),
        (|a, b| (a * a - 1.0) * (b * b - 1.0), 0.0, 4.0),
    ];
    for (index, (statistic, mean, variance)) in statistics.into_iter().enumerate() {
        let excess: f64 = x.windows(2).map(|pair| statistic(pair[0], pair[1]) - mean).sum();
        let score = excess / (variance * LEN as f64).sqrt();
        assert!(score.abs() < 5.0, "statistic {index} is off by {score} standard errors");
    }
    Ok(())
}

#[test]
fn moments_tails_and_neighbours_are_those_of_independent_normal_numbers() -> Result<()> {
    spread::<f32>()?;
    spread::<f64>()
}
