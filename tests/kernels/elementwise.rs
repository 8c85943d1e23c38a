//! `add` and `fill`.

use fastrand::Rng;
use hip_kernels::{add, fill, fill_matrix, fill_uniform};
use hip_rt::{Cause, Result};

use crate::element::{Element, same_bits, values};
use crate::{for_types, stream};

/// Lengths on both sides of a pack, a cache line and a block, with the starts of three views.
pub fn placements(rng: &mut Rng) -> Vec<(usize, [usize; 3])> {
    let mut all = vec![(5000, [0, 0, 0]), (5000, [1, 2, 3]), (20_000, [1, 1, 1])];
    for _ in 0..40 {
        let len = 20_000_f64.powf(rng.f64()) as usize;
        all.push((len, [(); 3].map(|()| rng.usize(..70))));
    }
    all
}

for_types!(add_rounds_as_the_host_does);
fn add_rounds_as_the_host_does<T: Element>() -> Result<()> {
    let (stream, mut rng) = (stream()?, Rng::with_seed(1));
    for (len, starts @ [i, j, k]) in placements(&mut rng) {
        let (a, b) = (values::<T>(&mut rng, i + len), values::<T>(&mut rng, j + len));
        let mut expected = vec![T::from_f64(7.0); k + len + 1];
        let mut out = stream.upload(&expected)?;
        let (x, y) = (stream.upload(&a)?, stream.upload(&b)?);
        add(&*x.slice(i..)?, &*y.slice(j..)?, &mut *out.slice_mut(k..k + len)?)?;
        (0..len).for_each(|n| expected[k + n] = a[i + n].plus(b[j + n]));
        for (n, (got, expected)) in out.to_vec()?.into_iter().zip(expected).enumerate() {
            let both_nan = got.to_f64().is_nan() && expected.to_f64().is_nan();
            let right = both_nan || same_bits(&[got], &[expected]);
            assert!(right, "{got:?} for {expected:?} at {n} of {len} from {starts:?}");
        }
    }
    Ok(())
}

for_types!(fill_writes_its_view_and_no_more);
fn fill_writes_its_view_and_no_more<T: Element>() -> Result<()> {
    let (stream, mut rng) = (stream()?, Rng::with_seed(2));
    for (len, [start, ..]) in placements(&mut rng) {
        let (value, mut expected) = (T::any(&mut rng), vec![T::POISON; start + len + 1]);
        let mut out = stream.upload(&expected)?;
        fill(&mut *out.slice_mut(start..start + len)?, value)?;
        expected[start..start + len].fill(value);
        assert!(same_bits(&out.to_vec()?, &expected), "{len} from {start}");
    }
    Ok(())
}

fn fill_bytes<const SIZE: usize>() -> Result<()> {
    let (stream, mut rng) = (stream()?, Rng::with_seed(SIZE as u64));
    for start in [0, 1, 2, 4, 8] {
        let (rows, cols) = (rng.usize(1..6), 700_f64.powf(rng.f64()) as usize);
        for (rows, pitch) in [(1, cols), (rows, cols), (rows, cols + 1)] {
            let value = [(); SIZE].map(|()| rng.u8(1..));
            let mut expected = vec![0; start + rows * pitch * SIZE + 1];
            let mut buffer = stream.upload(&expected)?;
            let mut bytes = buffer.slice_mut(start..expected.len() - 1)?;
            let mut elements = bytes.cast_mut::<[u8; SIZE]>()?;
            match rows {
                1 => fill(&mut *elements.slice_mut(..cols)?, value)?,
                _ => fill_matrix(&mut *elements.pitched_mut(rows, cols, pitch)?, value)?,
            }
            for row in expected[start..].chunks_exact_mut(pitch * SIZE).take(rows) {
                row[..cols * SIZE].copy_from_slice(&value.repeat(cols));
            }
            assert_eq!(buffer.to_vec()?, expected, "{rows} x {cols} of {pitch} from {start}");
        }
    }
    Ok(())
}

#[test]
fn fill_takes_an_element_of_any_size_at_any_address() -> Result<()> {
    fill_bytes::<1>()?;
    fill_bytes::<3>()?;
    fill_bytes::<12>()?;
    fill_bytes::<16>()?;
    fill_bytes::<40>()
}

#[test]
fn empty_vectors_are_fine_and_so_is_the_next_launch() -> Result<()> {
    let stream = stream()?;
    for len in [0, 1] {
        let (mut a, mut out) = (stream.zeros::<f32>(len)?, stream.zeros(len)?);
        fill_uniform(&mut out, 1)?;
        fill(&mut a, 2.0)?;
        add(&a, &a, &mut out)?;
        assert_eq!(out.to_vec()?, vec![4.0; len]);
    }
    Ok(())
}

#[test]
fn add_refuses_lengths_that_differ() -> Result<()> {
    let stream = stream()?;
    for [a, b, out] in [[3, 4, 4], [4, 3, 4], [4, 4, 3], [4, 4, 0]] {
        let (x, y) = (stream.zeros::<i32>(a)?, stream.zeros(b)?);
        let error = add(&x, &y, &mut *stream.zeros(out)?).unwrap_err();
        assert!(matches!(error.cause(), Cause::Shape(_)), "{error}");
        let (name, len) = if a == out { ("b", b) } else { ("a", a) };
        assert!(error.to_string().contains(&format!("`{name}` has {len} elements, but {out}")));
        assert_eq!(error.location().file(), file!());
    }
    Ok(())
}
