use fastrand::Rng;
use hip_kernels::sums_by_label;
use hip_rt::Result;

use crate::element::{Element, Number, same_bits, values};
use crate::placed::Placed;
use crate::{assert_refused, each_type, stream, tuning};

/// Sums with labels of both widths, and checks the counts and that the bits agree.
fn summed<T: Element>(
    rng: &mut Rng,
    values: &[T],
    labels: &[i32],
    (kinds, cols): (usize, usize),
) -> Result<Vec<T::Sum>> {
    let stream = stream()?;
    let mut matrix = Placed::new(&stream, rng, (labels.len(), cols), values)?;
    let mut sums = Placed::new(&stream, rng, (kinds, cols), &[])?;
    let (narrow, mut counts) = (stream.upload(labels)?, stream.upload(&vec![9; kinds])?);
    matrix.with(|matrix| sums.with(|sums| sums_by_label(matrix, &narrow, sums, &mut counts)))?;
    let first = sums.read()?;

    // Only its high half says that a label of -1 is out of range.
    let wide = labels.iter().map(|&label| u64::try_from(label).unwrap_or(1 << 32));
    let wide = stream.upload(&Vec::from_iter(wide))?;
    matrix.with(|matrix| sums.with(|sums| sums_by_label(matrix, &wide, sums, &mut counts)))?;
    assert!(same_bits(&first, &sums.read()?), "{matrix:?}: a second run differs");

    let mut expected = vec![0; kinds];
    for &label in labels.iter().filter(|&&label| (label as usize) < kinds) {
        expected[label as usize] += 1;
    }
    assert!(counts.to_vec()? == expected, "{matrix:?}: the counts of {kinds} labels");
    Ok(first)
}

fn exact<T: Element>(rng: &mut Rng, rows: usize, cols: usize, kinds: usize) -> Result<()> {
    // Half of the rows have one label, and some have none.
    let common = rng.i32(..=kinds as i32).rem_euclid(kinds.max(1) as i32);
    let label = |_| if rng.bool() { common } else { rng.i32(-1..=kinds as i32) };
    let labels = Vec::from_iter((0..rows).map(label));
    let values = Vec::from_iter((0..rows * cols).map(|_| T::from_f64(rng.i8(..).into())));
    let mut expected = vec![0.0; kinds * cols];
    for (i, value) in values.iter().enumerate() {
        if (labels[i / cols] as usize) < kinds {
            expected[labels[i / cols] as usize * cols + i % cols] += value.to_f64();
        }
    }
    let sums = tuning(rng)?.during(|| summed(rng, &values, &labels, (kinds, cols)))?;
    assert!(sums.into_iter().map(Number::to_f64).eq(expected), "{rows} x {cols}, {kinds} labels");
    Ok(())
}

#[test]
fn sums_of_whole_numbers_are_exact() -> Result<()> {
    fn check<T: Element>() -> Result<()> {
        let mut rng = Rng::with_seed(size_of::<T>() as u64);
        [
            (0, 3, 2),
            (5, 0, 2),
            (5, 3, 0),
            (1, 1, 1),
            (9000, 1, 3),
            (2049, 7, 16),
            (700, 64, 5),
            (40, 131, 9),
        ]
        .into_iter()
        .try_for_each(|(rows, cols, kinds)| exact::<T>(&mut rng, rows, cols, kinds))
    }
    each_type!(check)
}

#[test]
fn labels_of_several_digits_and_labels_of_many_pieces() -> Result<()> {
    let mut rng = Rng::with_seed(1);
    [(0, 2, 600), (5000, 2, 511), (5000, 3, 512), (5000, 1, 1100), (9000, 20, 1), (300, 70, 200)]
        .into_iter()
        .try_for_each(|(rows, cols, kinds)| exact::<i32>(&mut rng, rows, cols, kinds))
}

#[test]
fn hard_values_keep_the_bound_and_stay_with_their_labels() -> Result<()> {
    fn check<T: Element>() -> Result<()> {
        let mut rng = Rng::with_seed(5);
        for _ in 0..8 {
            let (rows, cols, kinds) = (rng.usize(1..1500), rng.usize(1..6), 4);
            let values = values::<T>(&mut rng, rows * cols);
            let labels = Vec::from_iter((0..rows).map(|_| rng.i32(-1..4)));
            for (i, sum) in
                summed(&mut rng, &values, &labels, (kinds, cols))?.into_iter().enumerate()
            {
                let members = (0..rows).filter(|&row| labels[row] as usize == i / cols);
                let terms = members.map(|row| values[row * cols + i % cols]);
                assert!(T::is_sum(terms, sum), "{rows} x {cols}: sum {i} is {sum:?}");
            }
        }
        Ok(())
    }
    each_type!(check)
}

#[test]
fn other_shapes_are_refused() -> Result<()> {
    let stream = stream()?;
    let matrix = stream.zeros_2d::<f32>(5, 3)?;
    for (labels, width, counts, words) in
        [(4, 3, 2, "4 labels"), (5, 2, 2, "widths differ"), (5, 3, 1, "1 counts")]
    {
        let (labels, mut sums) = (stream.zeros::<u32>(labels)?, stream.zeros_2d(2, width)?);
        assert_refused(
            sums_by_label(&matrix, &labels, &mut sums, &mut stream.zeros(counts)?),
            words,
        );
    }
    Ok(())
}
