//! Particular sums that other GPU libraries have got wrong.

use hip_kernels::{column_sums, column_sums_in_place, fill, row_sums, row_sums_in_place};
use hip_rt::{Cause, DeviceMatrix, Result};

use crate::element::{Element, Number, same_bits};
use crate::{for_types, stream};

pub fn of_rows<T: Element>(matrix: &DeviceMatrix<T>) -> Result<Vec<f64>> {
    let mut sums = matrix.stream().upload(&vec![T::Sum::POISON; matrix.rows()])?;
    row_sums(matrix, &mut sums)?;
    Ok(sums.to_vec()?.into_iter().map(Number::to_f64).collect())
}

pub fn of_columns<T: Element>(matrix: &DeviceMatrix<T>) -> Result<Vec<f64>> {
    let mut sums = matrix.stream().upload(&vec![T::Sum::POISON; matrix.cols()])?;
    column_sums(matrix, &mut sums)?;
    Ok(sums.to_vec()?.into_iter().map(Number::to_f64).collect())
}

for_types!(views_may_start_at_any_element);
fn views_may_start_at_any_element<T: Element>() -> Result<()> {
    let stream = stream()?;
    for cols in [1, 3, 5, 1023, 4097] {
        for offset in 0..4 {
            let numbers = Vec::from_iter((0..offset + 5 * cols).map(|i| (i % 13) as f64));
            let memory = stream.upload(&Vec::from_iter(numbers.iter().map(|&n| T::from_f64(n))))?;
            let exact = numbers[offset..].chunks(cols).map(|row| row.iter().sum::<f64>());
            let sums = of_rows(&*memory.slice(offset..)?.matrix(5, cols)?)?;
            assert_eq!(sums, Vec::from_iter(exact), "{cols} columns at {offset}");
        }
    }
    Ok(())
}

/// The wider rows are those that a wave of either width shares, and those that need several.
#[test]
fn rows_around_a_waves_width_are_exact() -> Result<()> {
    let stream = stream()?;
    for n in [31, 32, 33, 63, 64, 65, 129, 513, 1025, 2049, 4097] {
        let row = Vec::from_iter((1..=n).map(|i| i as f32));
        let sums = of_rows(&*stream.upload(&row.repeat(3))?.matrix(3, n)?)?;
        assert_eq!(sums, [(n * (n + 1) / 2) as f64; 3], "{n}");
    }
    Ok(())
}

#[test]
fn twenty_million_terms_lose_no_accuracy() -> Result<()> {
    const N: usize = 20_000_000;
    let mut x = stream()?.zeros::<f32>(2 * N)?;
    for (value, tolerance) in [(1.0, 0.0), (0.1, 1e-6)] {
        fill(&mut x, value)?;
        let exact = f64::from(value) * N as f64;
        let sums = [of_rows(&*x.matrix(2, N)?)?, of_columns(&*x.matrix(N, 2)?)?];
        for sum in sums.concat() {
            assert!((sum - exact).abs() <= tolerance * exact, "{sum} for {exact}");
        }
    }
    Ok(())
}

for_types!(overflow_on_the_way_does_not_reach_the_sum: f32, f64, bf16);
fn overflow_on_the_way_does_not_reach_the_sum<T: Element>() -> Result<()> {
    let stream = stream()?;
    // A power of two, so that nothing is rounded.
    let huge = f64::from_bits(T::EXTREMES[0].to_f64().to_bits() >> 52 << 52);
    for n in [2, 50, 5000, 100_000] {
        let terms = [vec![T::from_f64(huge); n + 1], vec![T::from_f64(-huge); n]].concat();
        let x = stream.upload(&terms)?;
        assert_eq!(of_rows(&*x.matrix(1, terms.len())?)?, [huge], "{n}");
        let pairs = stream.upload(&Vec::from_iter(terms.iter().flat_map(|&term| [term; 2])))?;
        assert_eq!(of_columns(&*pairs.matrix(terms.len(), 2)?)?, [huge; 2], "{n}");
        assert_eq!(of_rows(&*x.pitched(1, n, n)?)?, [f64::INFINITY], "{n}");
    }
    Ok(())
}

#[test]
fn sums_of_nothing_are_zero() -> Result<()> {
    let stream = stream()?;
    let mut empty = stream.zeros::<f32>(0)?;
    assert_eq!(of_rows(&*empty.matrix(3, 0)?)?, [0.0; 3]);
    assert_eq!(of_columns(&*empty.matrix(0, 3)?)?, [0.0; 3]);
    assert!(of_rows(&*empty.matrix(0, 5)?)?.is_empty());
    assert!(of_columns(&*empty.matrix(5, 0)?)?.is_empty());

    let mut nines = stream.upload(&[9.0_f32; 6])?;
    row_sums_in_place(&mut *empty.matrix_mut(3, 0)?, &mut *nines.slice_mut(..3)?)?;
    column_sums_in_place(&mut *empty.matrix_mut(0, 2)?, &mut *nines.slice_mut(4..)?)?;
    assert_eq!(of_rows(&*nines.matrix(2, 3)?)?, [0.0, 9.0]);
    Ok(())
}

#[test]
fn a_wrong_length_is_an_error_at_the_callers_line() -> Result<()> {
    let stream = stream()?;
    let (matrix, mut sums) = (stream.zeros_2d::<f32>(3, 5)?, stream.zeros(4)?);
    let errors = [row_sums(&matrix, &mut sums), column_sums(&matrix, &mut sums)];
    for (error, lines) in errors.map(Result::unwrap_err).iter().zip(["3 rows", "5 columns"]) {
        assert!(error.to_string().contains(&format!("{lines} into 4")), "{error}");
        assert_eq!(error.location().file(), file!());
    }
    Ok(())
}

#[test]
fn sums_on_another_stream_are_an_error() -> Result<()> {
    let mut sums = stream()?.zeros(3)?;
    for cols in [0, 3, 1000] {
        let error = row_sums(&*stream()?.zeros_2d::<f32>(3, cols)?, &mut sums).unwrap_err();
        assert!(matches!(error.cause(), Cause::WrongStream), "{error}");
        assert_eq!(error.location().file(), file!());
    }
    Ok(())
}

/// Sums in pieces need scratch memory, which the two sides and the replays must not share.
#[test]
fn sums_in_pieces_overlap_and_replay() -> Result<()> {
    const N: usize = 1_500_000;
    let stream = stream()?;
    let mut x = stream.zeros::<f32>(2 * N)?;
    let (mut across, mut down) = (stream.zeros(2)?, stream.zeros(2)?);
    let graph = stream.capture(|stream| {
        let (rows, columns) = (x.matrix(2, N)?, x.matrix(N, 2)?);
        stream.overlap(|_| row_sums(&rows, &mut across), |_| column_sums(&columns, &mut down))?;
        Ok(())
    })?;
    for value in [1.0, 2.0, 3.0] {
        fill(&mut x, value)?;
        graph.replay()?;
        assert_eq!([across.to_vec()?, down.to_vec()?].concat(), [value * N as f32; 4]);
    }
    Ok(())
}

#[test]
fn a_nan_has_the_same_bits_in_place() -> Result<()> {
    let stream = stream()?;
    let mut values = stream.upload(&vec![f32::from_bits(0xffc0_1234); 1_000_000])?;
    let mut matrix = values.matrix_mut(1_000_000, 1)?;
    let (mut plain, mut in_place) = (stream.zeros(1_000_000)?, stream.zeros(1_000_000)?);
    row_sums(&matrix, &mut plain)?;
    row_sums_in_place(&mut matrix, &mut in_place)?;
    assert!(same_bits(&plain.to_vec()?, &in_place.to_vec()?));
    Ok(())
}
