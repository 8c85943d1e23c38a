use fastrand::Rng;
use hip_kernels::{Index, gather, gather_rows};
use hip_rt::{Pod, Result};

use crate::placed::{Placed, random, shape};
use crate::{assert_refused, each_type, stream};

#[test]
fn rows_are_copied_or_filled_with_the_fallback() -> Result<()> {
    fn check<T: Pod + PartialEq>() -> Result<()> {
        let (stream, mut rng) = (stream()?, Rng::with_seed(size_of::<T>() as u64));
        let edges = [(0, 3), (3, 0), (3000, 1), (70, 16), (70, 32), (70, 64), (3, 40_001)];
        let drawn = Vec::from_iter((0..8).map(|_| shape(&mut rng, 10_000)));
        for (count, cols) in edges.into_iter().chain(drawn) {
            let rows = rng.usize(..=count + 2);
            let (values, fallback) = (random::<T>(&mut rng, rows * cols), random(&mut rng, 1)[0]);
            let indices = Vec::from_iter((0..count).map(|_| rng.i64(-1..=rows as i64)));
            let mut matrix = Placed::new(&stream, &mut rng, (rows, cols), &values)?;
            let mut out = Placed::new(&stream, &mut rng, (count, cols), &[])?;
            let uploaded = stream.upload(&indices)?;
            matrix.with(|matrix| out.with(|out| gather_rows(matrix, &uploaded, fallback, out)))?;
            let expected = (0..count * cols).map(|i| match indices[i / cols] as usize {
                row if row < rows => values[row * cols + i % cols],
                _ => fallback,
            });
            assert!(out.read()?.into_iter().eq(expected), "{matrix:?} into {out:?}");
        }
        Ok(())
    }
    each_type!(check: u8, u16, u32, u64, u128, [u16; 8])
}

#[test]
fn no_bits_of_an_index_are_ignored() -> Result<()> {
    fn check<I: Index>(indices: [I; 4]) -> Result<()> {
        let stream = stream()?;
        let mut out = stream.zeros(4)?;
        gather(&stream.upload(&[10, 20])?, &stream.upload(&indices)?, -1, &mut out)?;
        assert_eq!(out.to_vec()?, [20, -1, -1, -1]);
        Ok(())
    }
    check([1, 2, -1, i32::MIN])?;
    check([1, 2, 1 << 31, u32::MAX])?;
    check([1, 1 << 32, -1, i64::MIN])?;
    check([1, 1 << 32, 1 << 62, u64::MAX])?;
    check([1, 2, (1 << 32) + 1, usize::MAX])
}

#[test]
fn other_shapes_and_odd_elements_are_refused() -> Result<()> {
    let stream = stream()?;
    let indices = stream.zeros::<u32>(3)?;
    let short = gather(&stream.zeros(5)?, &indices, 0.0, &mut stream.zeros(2)?);
    assert_refused(short, "cannot gather 3 x 1 elements into 2 x 1");
    let odd = gather(&stream.zeros(5)?, &indices, [0.0_f32; 3], &mut stream.zeros(3)?);
    assert_refused(odd, "elements of 12 bytes");
    Ok(())
}
