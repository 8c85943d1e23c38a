use fastrand::Rng;
use hip_kernels::transpose;
use hip_rt::{Pod, Result};

use crate::placed::{Placed, random, shape};
use crate::{assert_refused, each_type, stream, tuning};

#[test]
fn elements_of_any_size_reach_their_places() -> Result<()> {
    fn check<T: Pod + PartialEq>() -> Result<()> {
        let (stream, mut rng) = (stream()?, Rng::with_seed(size_of::<T>() as u64));
        let edges =
            [(0, 3), (3, 0), (1, 1), (1, 5000), (5000, 1), (256, 128), (255, 193), (385, 97)];
        let drawn = Vec::from_iter((0..12).map(|_| shape(&mut rng, 40_000)));
        for (rows, cols) in edges.into_iter().chain(drawn) {
            let values = random::<T>(&mut rng, rows * cols);
            let mut matrix = Placed::new(&stream, &mut rng, (rows, cols), &values)?;
            let mut out = Placed::new(&stream, &mut rng, (cols, rows), &[])?;
            tuning(&mut rng)?
                .during(|| matrix.with(|matrix| out.with(|out| transpose(matrix, out))))?;
            let expected = (0..rows * cols).map(|i| values[i % rows * cols + i / rows]);
            assert!(out.read()?.into_iter().eq(expected), "{matrix:?} into {out:?}");
        }
        Ok(())
    }
    each_type!(check: u8, u16, u32, u64, u128, [u32; 2], [u8; 3])
}

#[test]
fn an_output_that_is_not_turned_is_refused() -> Result<()> {
    let stream = stream()?;
    let result = transpose(&*stream.zeros_2d::<f32>(2, 3)?, &mut *stream.zeros_2d(2, 3)?);
    assert_refused(result, "cannot transpose a 2 x 3 matrix into 2 x 3: it needs 3 x 2");
    Ok(())
}
