//! `fill_uniform`: the same numbers everywhere, spread as independent ones are.

use fastrand::Rng;
use hip_kernels::{fill_uniform, fill_uniform_from};
use hip_rt::Result;
use hip_rt::half::{bf16, f16};

use crate::element::{Element, same_bits};
use crate::elementwise::placements;
use crate::sums::{of_columns, of_rows};
use crate::{for_types, stream};

fn uniform<T: Element>(seed: u64, first: u64, len: usize) -> Result<Vec<T>> {
    let mut x = stream()?.zeros(len)?;
    fill_uniform_from(&mut x, seed, first)?;
    x.to_vec()
}

/// The values were computed apart from the kernel, with Python's integers.
#[test]
fn every_platform_gives_these_values() -> Result<()> {
    const FAR: u64 = (1 << 40) + 1;
    let expected = [16_485_459.0, 5_861_213.0, 4_455_289.0, 11_338_340.0, 14_056_355.0];
    assert_eq!(uniform::<f32>(42, 0, 5)?, expected.map(|n| n / 16_777_216.0));
    let expected = [13_354_279.0, 16_454_105.0, 5_969_720.0, 9_482_659.0, 12_903_354.0];
    assert_eq!(uniform::<f32>(1, FAR, 5)?, expected.map(|n| n / 16_777_216.0));
    assert_eq!(uniform::<f64>(42, FAR, 2)?, [0.14656087374869553, 0.5066901448599834]);
    let expected = [926.0, 1663.0, 1126.0, 1711.0, 1467.0];
    assert_eq!(uniform::<f16>(42, FAR, 5)?, expected.map(|n| f16::from_f32(n / 2048.0)));
    let expected = [115.0, 207.0, 140.0, 213.0, 183.0];
    assert_eq!(uniform::<bf16>(42, FAR, 5)?, expected.map(|n| bf16::from_f32(n / 256.0)));
    assert_eq!(uniform::<i32>(0, 0, 2)?, [-1_923_485_482, -1_706_701_432]);
    assert_eq!(uniform::<i64>(0, 0, 1)?, [-7_330_226_832_104_886_058]);
    Ok(())
}

for_types!(a_part_equals_that_stretch_of_the_whole);
fn a_part_equals_that_stretch_of_the_whole<T: Element>() -> Result<()> {
    let stream = stream()?;
    let mut whole = stream.zeros::<T>(21_000)?;
    fill_uniform(&mut whole, 5)?;
    let whole = whole.to_vec()?;
    for (len, [start, first, _]) in placements(&mut Rng::with_seed(3)) {
        let mut expected = vec![T::POISON; start + len + 1];
        let mut out = stream.upload(&expected)?;
        fill_uniform_from(&mut *out.slice_mut(start..start + len)?, 5, first as u64)?;
        expected[start..start + len].copy_from_slice(&whole[first..first + len]);
        assert!(same_bits(&out.to_vec()?, &expected), "{len} from {first} at {start}");
    }
    Ok(())
}

#[test]
fn an_index_past_64_bits_is_an_error() {
    let error = uniform::<f32>(0, u64::MAX - 1, 3).unwrap_err();
    assert!(error.to_string().contains("pass 2^64"), "{error}");
}

/// Asserts that each of `sums` looks like a sum of `terms` independent numbers of this mean and
/// variance, to five standard errors. A generator with too even a spread fails as well.
fn assert_spread(what: &str, sums: &[f64], terms: usize, mean: f64, variance: f64) {
    let (n, terms) = (sums.len() as f64, terms as f64);
    let z = Vec::from_iter(sums.iter().map(|sum| (sum - terms * mean) / (terms * variance).sqrt()));
    let offset = z.iter().sum::<f64>() / n.sqrt();
    let spread = (z.iter().map(|z| z * z).sum::<f64>() - n) / (2.0 * n).sqrt();
    let neighbours = z.windows(2).map(|pair| pair[0] * pair[1]).sum::<f64>() / n.sqrt();
    let scores = [offset, spread, neighbours];
    assert!(scores.iter().all(|score| score.abs() < 5.0), "{what}: {scores:?}");
}

#[test]
fn row_and_column_sums_spread_as_those_of_independent_numbers() -> Result<()> {
    let stream = stream()?;
    for (seed, rows, cols) in [(0, 2048, 2048), (1, 2000, 1000), (u64::MAX, 30_001, 77)] {
        let mut x = stream.zeros::<f32>(rows * cols)?;
        fill_uniform(&mut x, seed)?;
        let matrix = x.matrix(rows, cols)?;
        assert_spread("rows", &of_rows(&matrix)?, cols, 0.5, 1.0 / 12.0);
        assert_spread("columns", &of_columns(&matrix)?, rows, 0.5, 1.0 / 12.0);
    }
    Ok(())
}

for_types!(floats_cover_the_unit_interval_evenly: f32, f64, f16, bf16);
fn floats_cover_the_unit_interval_evenly<T: Element>() -> Result<()> {
    const PAIRS: usize = 50_000;
    // Neighbours as points in a square of 32 x 32 cells.
    let mut cells = [0.0; 1024];
    for pair in uniform::<T>(9, 0, 2 * PAIRS)?.chunks(2) {
        let [x, y] = [pair[0].to_f64(), pair[1].to_f64()];
        assert!((0.0..1.0).contains(&x) && (0.0..1.0).contains(&y), "{x}, {y}");
        cells[(x * 32.0) as usize * 32 + (y * 32.0) as usize] += 1.0;
    }
    let chance = 1.0 / cells.len() as f64;
    assert_spread("cells", &cells, PAIRS, chance, chance * (1.0 - chance));
    Ok(())
}

#[test]
fn neighbouring_seeds_are_unrelated() -> Result<()> {
    let mut sums = vec![0.0; 4000];
    for seed in 0..32 {
        let numbers = uniform::<f64>(seed, 0, sums.len())?;
        sums.iter_mut().zip(numbers).for_each(|(sum, x)| *sum += x);
    }
    assert_spread("seeds", &sums, 32, 0.5, 1.0 / 12.0);
    Ok(())
}
