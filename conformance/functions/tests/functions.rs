//! Each kind of declared function, called as its user would.

#![forbid(unsafe_code)]

use hip_conformance_functions::{
    Divisible, Point, differ, flags, gap, moved, quotient, step, weighted,
};
use hip_kernels::{Broadcast, Operand};
use hip_rt::num_complex::Complex;
use hip_rt::{Device, Result, Stream};

fn stream() -> Result<Stream> {
    Device::new(0)?.stream()
}

#[test]
fn one_line_gives_a_map_and_sums() -> Result<()> {
    let stream = stream()?;
    let points = stream.upload(&[1.0, 2.0, 3.0, 4.0, 6.0, 8.0])?.into_matrix(2, 3)?;
    let centre = stream.upload(&[1.0, 1.0, 0.0])?;
    let (mut squares, mut distances) = (stream.zeros_2d(2, 3)?, stream.zeros(2)?);
    gap::map(&points, centre.each_row(), &mut squares)?;
    assert_eq!(squares.to_vec()?, [0.0, 1.0, 9.0, 9.0, 25.0, 64.0]);
    gap::row_sums(&points, centre.each_row(), &mut distances)?;
    assert_eq!(distances.to_vec()?, [10.0, 98.0]);
    gap::sum(&points, 2.0, &mut distances.slice_mut(1..)?)?;
    assert_eq!(distances.to_vec()?, [10.0, 58.0]);

    let error = gap::map(&points, centre.each_column(), &mut squares).unwrap_err();
    assert!(error.to_string().contains("`b`"), "{error}");
    assert_eq!(error.location().file(), file!());
    Ok(())
}

#[test]
fn scalars_stay_on_the_device() -> Result<()> {
    let stream = stream()?;
    let (a, b) = (stream.upload(&[3.0])?, stream.upload(&[4.0])?);
    let p = stream.upload(&Vec::from_iter((0..1001).map(f64::from)))?;
    let mut x = stream.upload(&[1.0; 1001])?;
    step::map_in_place(&mut x, a.each_element(), b.each_element(), &p)?;
    assert_eq!(x.to_vec()?, Vec::from_iter((0..1001).map(|i| 1.0 + 0.75 * f64::from(i))));
    Ok(())
}

#[test]
fn the_types_may_all_differ() -> Result<()> {
    let stream = stream()?;
    let a = stream.upload(&Vec::from_iter((0..301).map(|i| i % 3)))?;
    let (b, mut out) = (stream.upload(&[1; 301])?, stream.zeros(302)?);
    differ::map(&a, &b, &mut *out.slice_mut(1..)?)?;
    assert_eq!(out.to_vec()?[1..], Vec::from_iter((0..301).map(|i| u8::from(i % 3 != 1))));
    Ok(())
}

fn quotients<T: Divisible + From<u8>>() -> Result<Vec<T>> {
    let stream = stream()?;
    let divisors = stream.upload(&[1, 2, 3, 0, 4, 6, 12, 0].map(T::from))?;
    let mut out = stream.zeros_2d(2, 3)?;
    quotient::map(Operand::value(T::from(12)), &divisors.pitched(2, 3, 4)?, &mut out)?;
    out.to_vec()
}

#[test]
fn a_function_sees_only_the_elements_of_its_views() -> Result<()> {
    assert_eq!(quotients::<i16>()?, [12, 6, 4, 3, 2, 1]);
    assert_eq!(quotients::<u64>()?, [12, 6, 4, 3, 2, 1]);
    Ok(())
}

#[test]
fn structs_and_complex_numbers_are_elements() -> Result<()> {
    let stream = stream()?;
    let point = |i: u16, y| Point { x: i.into(), y, z: -f32::from(i) };
    let mut points = stream.upload(&Vec::from_iter((0..300).map(|i| point(i, 0.0))))?;
    let by = stream.upload(&[Complex::new(0.0, 2.0); 150])?;
    moved::map_in_place(&mut points, Operand::value(Complex::new(0.0, 1.0)))?;
    moved::map_in_place(&mut *points.matrix_mut(2, 150)?, by.each_row())?;
    assert_eq!(points.to_vec()?, Vec::from_iter((0..300).map(|i| point(i, 3.0))));

    let parts = stream.zeros::<f32>(3)?;
    let odd = parts.slice(1..)?;
    let error = moved::map_in_place(&mut points, odd.cast()?.each_element()).unwrap_err();
    assert!(error.to_string().contains("`by`"), "{error}");
    Ok(())
}

#[test]
fn a_reduction_reads_inputs_of_any_sizes() -> Result<()> {
    let stream = stream()?;
    for (rows, cols) in [(3, 5), (2, 3001), (3001, 2)] {
        let x = Vec::from_iter((0..rows * cols).map(|i| [i as f32, 1.0, 2.0, 3.0]));
        let weights = stream.upload(&Vec::from_iter((0..cols).map(|col| col as f64)))?;
        let keep = stream.upload(&Vec::from_iter((0..rows * cols).map(|i| (i % 3) as u8)))?;
        let (x, keep) =
            (stream.upload(&x)?.into_matrix(rows, cols)?, keep.into_matrix(rows, cols)?);
        let (mut by_row, mut by_column) = (vec![0.0; rows], vec![0.0; cols]);
        for i in (0..rows * cols).filter(|i| i % 3 > 0) {
            let term = ((i + 6) * (i % cols)) as f64;
            by_row[i / cols] += term;
            by_column[i % cols] += term;
        }
        let (mut row_sums, mut column_sums) = (stream.zeros(rows)?, stream.zeros(cols)?);
        weighted::row_sums(&x, weights.each_row(), &keep, &mut row_sums)?;
        weighted::column_sums(&x, weights.each_row(), &keep, &mut column_sums)?;
        assert_eq!((row_sums.to_vec()?, column_sums.to_vec()?), (by_row, by_column));
    }
    Ok(())
}

#[test]
fn a_declared_function_is_an_operator() -> Result<()> {
    let stream = stream()?;
    let mut values = vec![0xfe_u32; 2 * 5000];
    (values[4999], values[5000], values[7777]) = (0x0e, 0xf0, 0x30);
    let (values, mut out) = (stream.upload(&values)?, stream.zeros(2)?);
    flags::row_common_bits(&values.matrix(2, 5000)?, &mut out)?;
    assert_eq!(out.to_vec()?, [0x0f, 0x31]);
    assert!(flags::row_common_bits(&values.pitched(2, 0, 1)?, &mut out).is_err());
    Ok(())
}
