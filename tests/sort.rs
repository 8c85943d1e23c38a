//! Sorts, against the standard library's.

use std::cmp::Ordering;

use fastrand::Rng;
use hip_kernels::{SortKey, Sortable, sort, sort_pairs};
use hip_rt::bytemuck::{cast_slice, cast_slice_mut};
use hip_rt::{Device, Result};

/// Sorts any bits and many of the `common` keys, from an odd address, by itself and in a graph.
fn check<K: SortKey, V: Sortable>(common: &[K], order: fn(&K, &K) -> Ordering) -> Result<()> {
    let (stream, mut rng) = (Device::new(0)?.stream()?, Rng::with_seed(1));
    for len in [0, 1, 300, 20_000] {
        let (mut keys, mut values) = (vec![K::zeroed(); len + 1], vec![V::zeroed(); len]);
        rng.fill(cast_slice_mut(&mut keys));
        rng.fill(cast_slice_mut(&mut values));
        for key in keys.iter_mut().step_by(2) {
            *key = common[rng.usize(..common.len())];
        }
        let mut pairs = Vec::from_iter(keys[1..].iter().copied().zip(values.iter().copied()));
        pairs.sort_by(|a, b| order(&a.0, &b.0));
        let (expected_keys, expected_values): (Vec<K>, Vec<V>) = pairs.into_iter().unzip();

        let (keys, values) = (stream.upload(&keys)?, stream.upload(&values)?);
        let (mut alone, mut paired) = (stream.zeros(len)?, stream.zeros(len)?);
        let (keys, mut moved) = (keys.slice(1..)?, stream.zeros(len)?);
        sort(&keys, &mut alone)?;
        stream.capture(|_| sort_pairs(&keys, &values, &mut paired, &mut moved))?.replay()?;
        let case = format!("{len} of {}", std::any::type_name::<(K, V)>());
        for sorted in [alone.to_vec()?, paired.to_vec()?] {
            assert!(cast_slice::<K, u8>(&sorted) == cast_slice(&expected_keys), "keys, {case}");
        }
        assert!(cast_slice::<V, u8>(&moved.to_vec()?) == cast_slice(&expected_values), "{case}");
    }
    Ok(())
}

#[test]
fn integers_are_sorted_stably() -> Result<()> {
    check::<i32, i64>(&[i32::MIN, -1, 0, i32::MAX], Ord::cmp)?;
    check::<u32, f32>(&[0, 1 << 31, u32::MAX], Ord::cmp)?;
    check::<i64, u32>(&[i64::MIN, -1, 0, i64::MAX], Ord::cmp)?;
    check::<u64, usize>(&[0, 1 << 63, u64::MAX], Ord::cmp)
}

#[test]
fn the_zeros_are_equal_and_nan_goes_by_its_sign() -> Result<()> {
    let singles = [0.0, -0.0, f32::NAN, -f32::NAN, f32::INFINITY, -f32::from_bits(1)];
    check::<f32, u32>(&singles, |a, b| a.partial_cmp(b).unwrap_or(a.total_cmp(b)))?;
    let doubles = [0.0, -0.0, f64::NAN, -f64::NAN, f64::NEG_INFINITY, -f64::from_bits(1)];
    check::<f64, f64>(&doubles, |a, b| a.partial_cmp(b).unwrap_or(a.total_cmp(b)))
}

#[test]
fn other_lengths_and_streams_are_refused() -> Result<()> {
    let (stream, other) = (Device::new(0)?.stream()?, Device::new(0)?.stream()?);
    let (keys, mut out) = (stream.zeros::<u32>(3)?, stream.zeros(3)?);
    let refusals = [
        (sort(&keys, &mut stream.zeros(2)?), "3 keys with 2 sorted keys"),
        (sort_pairs(&keys, &keys, &mut out, &mut stream.zeros(4)?), "3 keys with 4 sorted values"),
        (sort(&other.zeros(3)?, &mut out), "stream"),
    ];
    for (result, words) in refusals {
        let message = result.unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
    }
    Ok(())
}
