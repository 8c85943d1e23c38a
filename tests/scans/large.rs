//! Sizes that need a card: `cargo test --release --features full --test scans -- --ignored`.

use hip_kernels::{
    Scan, count_labels, fill_uniform, gather, histogram, row_scans, scan, sums_by_label, transpose,
};
use hip_rt::half::f16;
use hip_rt::{DeviceSlice, Pod, Result};

use crate::stream;

fn at<T: Pod>(values: &DeviceSlice<T>, i: usize) -> Result<T> {
    Ok(values.slice(i..=i)?.to_vec()?[0])
}

#[test]
#[ignore = "needs a card with 27 GB"]
fn more_than_2_to_the_32_elements() -> Result<()> {
    let (stream, rows, cols) = (stream()?, 65_537, 65_541);
    let len = rows * cols;
    let places = [0, (1 << 31) + 1, (1 << 32) - 1, 1 << 32, len - cols, len - 1];
    let mut values = stream.zeros(len)?;
    values.fill(f16::ONE)?;
    {
        let mut sums = stream.zeros::<f32>(len)?;
        scan(&values, Scan::Exclusive, &mut sums)?;
        for i in places {
            assert_eq!(at(&sums, i)?, i as f32);
        }
        row_scans(
            &*values.matrix(rows, cols)?,
            Scan::Exclusive,
            &mut *sums.matrix_mut(rows, cols)?,
        )?;
        for i in places {
            assert_eq!(at(&sums, i)?, (i % cols) as f32);
        }
    }
    let mut counts = stream.zeros(2)?;
    histogram(&values, 0.0..=1.0, &mut counts)?;
    assert_eq!(counts.to_vec()?, [0, len as u64]);

    fill_uniform(&mut values, 1)?;
    let (mut turned, mut chosen) = (stream.zeros(len)?, stream.zeros(places.len())?);
    transpose(&*values.matrix(rows, cols)?, &mut *turned.matrix_mut(cols, rows)?)?;
    let moved = stream.upload(&places.map(|i| i % cols * rows + i / cols))?;
    gather(&turned, &moved, f16::NAN, &mut chosen)?;
    for (i, value) in places.into_iter().zip(chosen.to_vec()?) {
        assert_eq!(value, at(&values, i)?, "element {i}");
    }
    Ok(())
}

#[test]
#[ignore = "needs a card, where thousands of blocks race"]
fn a_long_scan_has_the_same_bits_each_time() -> Result<()> {
    let (stream, len) = (stream()?, 20_000_001);
    let (mut values, mut sums) = (stream.zeros::<f64>(len)?, stream.zeros(len)?);
    fill_uniform(&mut values, 1)?;
    scan(&values, Scan::Inclusive, &mut sums)?;
    let first = sums.to_vec()?;
    for _ in 0..5 {
        scan(&values, Scan::Inclusive, &mut sums)?;
        assert!(sums.to_vec()? == first);
    }
    Ok(())
}

#[test]
#[ignore = "needs a card, as each label takes a block"]
fn labels_of_three_digits() -> Result<()> {
    let (stream, rows, kinds) = (stream()?, 1_000_000, 300_000);
    let mut rng = fastrand::Rng::with_seed(1);
    let labels = Vec::from_iter((0..rows).map(|_| rng.usize(..kinds)));
    let mut expected = vec![0; kinds];
    for (row, &label) in labels.iter().enumerate() {
        expected[label] += row as i64;
    }
    let (values, labels) =
        (stream.upload(&Vec::from_iter(0..rows as i64))?, stream.upload(&labels)?);
    let (mut sums, mut counts) = (stream.zeros(kinds)?, stream.zeros(kinds)?);
    sums_by_label(
        &*values.matrix(rows, 1)?,
        &labels,
        &mut *sums.matrix_mut(kinds, 1)?,
        &mut counts,
    )?;
    assert!(sums.to_vec()? == expected);
    let mut counted = stream.zeros(kinds)?;
    count_labels(&labels, &mut counted)?;
    assert!(counts.to_vec()? == counted.to_vec()?);
    Ok(())
}
