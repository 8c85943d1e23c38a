use fastrand::Rng;
use hip_kernels::{Scan, row_scans, scan};
use hip_rt::Result;

use crate::element::{Element, Number, same_bits, values};
use crate::placed::{Placed, shape};
use crate::{assert_refused, each_type, stream, tuning};

/// Scans a placed matrix twice, and checks that the bits agree.
fn scanned<T: Element>(
    rng: &mut Rng,
    shape: (usize, usize),
    values: &[T],
    kind: Scan,
) -> Result<(Vec<T::Sum>, String)> {
    let stream = stream()?;
    let mut matrix = Placed::new(&stream, rng, shape, values)?;
    let mut out = Placed::new(&stream, rng, shape, &[])?;
    let case = format!("{kind:?} of {matrix:?} into {out:?}");
    let tuning = tuning(rng)?;
    let mut run = || {
        tuning.during(|| matrix.with(|matrix| out.with(|out| row_scans(matrix, kind, out))))?;
        out.read()
    };
    let sums = run()?;
    assert!(same_bits(&sums, &run()?), "{case}: a second run differs");
    Ok((sums, case))
}

#[test]
fn every_running_sum_of_whole_numbers_is_exact() -> Result<()> {
    fn check<T: Element>() -> Result<()> {
        let mut rng = Rng::with_seed(size_of::<T>() as u64);
        let edges = [(0, 5), (5, 0), (1, 1), (9000, 1), (3, 992), (3, 993), (3, 7168), (2, 33_000)];
        let drawn = Vec::from_iter((0..10).map(|_| shape(&mut rng, 30_000)));
        for (rows, cols) in edges.into_iter().chain(drawn) {
            let terms = Vec::from_iter((0..rows * cols).map(|_| f64::from(rng.i8(-9..100))));
            let values = Vec::from_iter(terms.iter().map(|&term| T::from_f64(term)));
            let kind = if rng.bool() { Scan::Inclusive } else { Scan::Exclusive };
            let ((sums, case), mut total) = (scanned(&mut rng, (rows, cols), &values, kind)?, 0.0);
            for (i, (term, sum)) in terms.iter().zip(sums).enumerate() {
                let before = if i % cols == 0 { 0.0 } else { total };
                total = before + term;
                let expected = if kind == Scan::Inclusive { total } else { before };
                assert_eq!(sum.to_f64(), expected, "{case}: element {i}");
            }
        }
        Ok(())
    }
    each_type!(check)
}

#[test]
fn hard_values_keep_the_bound_and_stay_in_their_rows() -> Result<()> {
    fn check<T: Element>() -> Result<()> {
        let mut rng = Rng::with_seed(7);
        for _ in 0..12 {
            let (rows, cols) = shape(&mut rng, 20_000);
            let values = values::<T>(&mut rng, rows * cols);
            let (sums, case) = scanned(&mut rng, (rows, cols), &values, Scan::Inclusive)?;
            for i in (0..12).map(|_| rng.usize(..rows * cols)).chain([rows * cols - 1]) {
                let terms = values[i - i % cols..=i].iter().copied();
                assert!(T::is_sum(terms, sums[i]), "{case}: element {i} is {:?}", sums[i]);
            }
        }
        Ok(())
    }
    each_type!(check)
}

#[test]
fn a_sum_comes_back_from_beyond_the_largest_number() -> Result<()> {
    const MAX: f64 = f64::MAX;
    let stream = stream()?;
    let mut out = stream.zeros(4)?;
    scan(&stream.upload(&[MAX, MAX, -MAX, -MAX])?, Scan::Inclusive, &mut out)?;
    assert_eq!(out.to_vec()?, [MAX, f64::INFINITY, MAX, 0.0]);
    Ok(())
}

#[test]
fn other_shapes_are_refused() -> Result<()> {
    let stream = stream()?;
    let (x, mut out) = (stream.zeros::<f32>(6)?, stream.zeros(6)?);
    let shorter = scan(&x, Scan::Inclusive, &mut *out.slice_mut(1..)?);
    assert_refused(shorter, "cannot scan 6 elements into 5");
    let turned = row_scans(&*x.matrix(2, 3)?, Scan::Inclusive, &mut *out.matrix_mut(3, 2)?);
    assert_refused(turned, "cannot scan a 2 x 3 matrix into 3 x 2");
    Ok(())
}
