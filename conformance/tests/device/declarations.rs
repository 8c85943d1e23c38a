#![forbid(unsafe_code)]

use hip_conformance::declarations::{self as kernels, DAMPING, Fields, Float, Real, Sources};
use hip_rt::num_complex::Complex;
use hip_rt::{Buffer, Cause, DeviceSlice, Launch, Result};

use crate::stream;

/// Checks that a launch in this file failed for the sake of `argument`, with these words.
#[track_caller]
fn refused(launch: Result<()>, kernel: &str, argument: &str, words: &str) {
    let error = launch.unwrap_err();
    assert_eq!((error.kernel(), error.argument()), (Some(kernel), Some(argument)), "{error}");
    assert!(error.to_string().contains(words), "{error}");
    assert_eq!(error.location().file(), file!());
}

#[test]
fn the_length_the_grid_and_the_stream_come_from_the_arrays() -> Result<()> {
    let stream = stream()?;
    for len in [0, 1, 255] {
        let (x, mut y) = (stream.upload(&vec![3.0; len])?, stream.upload(&vec![1.0; len + 1])?);
        kernels::saxpy(2.0, &x, &mut y.slice_mut(..len)?)?;
        assert_eq!(y.to_vec()?, [vec![7.0; len], vec![1.0]].concat());
    }
    Ok(())
}

#[test]
fn a_length_that_differs_or_does_not_fit_is_refused() -> Result<()> {
    let (stream, other) = (stream()?, stream()?);
    let (x, mut y) = (stream.upload(&[1.0; 256])?, stream.zeros(256)?);
    let launch = kernels::saxpy(1.0, &x.slice(..4)?, &mut y.slice_mut(..3)?);
    refused(launch, "saxpy", "y", "it has 3 elements, but `x` has 4 elements");
    refused(kernels::saxpy(1.0, &x, &mut y), "saxpy", "x", "256 elements, more than `n: u8` can");
    let launch = kernels::saxpy(1.0, &other.zeros(4)?, &mut y.slice_mut(..4)?);
    refused(launch, "saxpy", "x", "another stream");
    assert_eq!(y.to_vec()?, [0.0; 256]);
    Ok(())
}

#[test]
fn a_shared_input_leaves_the_choice_of_stream_to_the_output() -> Result<()> {
    let x = stream()?.upload(&[1.0, 2.0])?.into_shared()?;
    let mut y = stream()?.zeros(2)?;
    kernels::saxpy(2.0, &x, &mut y)?;
    assert_eq!(y.to_vec()?, [2.0, 4.0]);
    Ok(())
}

#[test]
fn rows_columns_and_pitches_come_from_matrices() -> Result<()> {
    let stream = stream()?;
    let (rows, cols) = (9, 70);
    let values = stream.upload(&Vec::from_iter(0..9 * 71))?;
    let (from, mut to) = (values.pitched(rows, cols, 71)?, stream.zeros_2d(cols, rows)?);
    let transposed = Vec::from_iter((0..70).flat_map(|col| (0..9).map(move |row| row * 71 + col)));
    kernels::transpose(&from, &mut to, None)?;
    assert_eq!(to.to_vec()?, transposed);
    kernels::transpose(&from, &mut to, Some(&*stream.upload(&[5; 9])?))?;
    assert_eq!(to.to_vec()?, Vec::from_iter(transposed.iter().map(|value| value + 5)));

    let launch = kernels::transpose(&from, &mut to.block_mut(1.., ..)?, None);
    refused(launch, "transpose", "to", "it has 69 rows, but `from` has 70 columns");
    let launch = kernels::transpose(&from, &mut to, Some(&*values.slice(..1)?));
    refused(launch, "transpose", "bias", "it has 1 element, but `from` has 9 rows");
    Ok(())
}

#[test]
fn sizes_are_computed_and_checked() -> Result<()> {
    let stream = stream()?;
    let x = stream.upload(&Vec::from_iter((0..67).map(|i| i * i)))?;
    let (mut out, mut shape) = (stream.zeros(65)?, stream.zeros(3)?);
    kernels::differences::<32>(&x, &mut out, &mut shape, 2)?;
    assert_eq!(out.to_vec()?, Vec::from_iter((0..65).map(|i| 4 * i + 4)));
    assert_eq!(shape.to_vec()?, [3, 32, 0]);

    let name = "differences<32>";
    let launch = kernels::differences::<32>(&x, &mut out, &mut shape, 1);
    refused(launch, name, "x", "it has 67 elements, but the kernel needs 66 (`n + gap`)");
    let launch = kernels::differences::<32>(&x, &mut out, &mut shape.slice_mut(2..)?, 2);
    refused(launch, name, "shape", "it has 1 element, but the kernel needs at least 2 (at");
    let error = kernels::differences::<32>(&x, &mut out, &mut shape, -1).unwrap_err();
    assert!(matches!(error.cause(), Cause::Shape(why) if why.contains("`n + gap` is negative")));
    Ok(())
}

#[test]
fn a_declaration_without_a_grid_takes_a_launch() -> Result<()> {
    let mut count = stream()?.zeros(1)?;
    kernels::count_threads(Launch::new(3, 5), &mut count)?;
    assert_eq!(count.to_vec()?, [15]);
    Ok(())
}

type Field = Buffer<Real>;

fn fields<'a>(e: &'a mut [Field; 3], inputs: &'a [Field]) -> Fields<'a> {
    let ([ex, ey, ez], [hx, hy, hz, cx, cy, cz, x, y, z]) = (e, inputs) else {
        panic!("there are nine inputs");
    };
    let sources = Sources { x, y, z: Some(z) };
    Fields { ex, ey, ez, hx, hy, hz, cx, cy, cz, negate: false, sources }
}

/// Three outputs of zeros, and nine inputs of which number `k` holds `k + i`.
fn twelve_arrays(len: usize) -> Result<([Field; 3], Vec<Field>)> {
    let stream = stream()?;
    let input = |k: usize| stream.upload(&Vec::from_iter((k..k + len).map(|it| it as Real)));
    let inputs = (0..9).map(input).collect::<Result<_>>()?;
    Ok(([stream.zeros(len)?, stream.zeros(len)?, stream.zeros(len)?], inputs))
}

/// What two steps of 0.5 make of a component. Every value is exact.
fn after_two_steps(component: usize, len: usize) -> Vec<Real> {
    let step = |first: Real| 0.5 * (first + 3.0) * first + first + 6.0;
    Vec::from_iter((component..component + len).map(|i| (1.0 + DAMPING) * step(i as Real)))
}

#[test]
fn a_struct_of_twelve_arrays_serves_many_launches() -> Result<()> {
    let (mut e, inputs) = twelve_arrays(1000)?;
    let mut fields = fields(&mut e, &inputs);
    kernels::advance(0.5, &mut fields)?;
    fields.negate = true;
    kernels::advance(-0.5, &mut fields)?;
    for (component, values) in e.iter().enumerate() {
        assert_eq!(values.to_vec()?, after_two_steps(component, 1000));
    }
    Ok(())
}

#[test]
fn a_graph_keeps_the_arrays_of_a_struct_alive() -> Result<()> {
    let (mut e, inputs) = twelve_arrays(1000)?;
    let stream = e[0].stream().clone();
    let graph = stream.capture(|_| kernels::advance(0.5, &mut fields(&mut e, &inputs)))?;
    let [ex, ey, ez] = e;
    drop((inputs, ey));
    let would_reuse_them = Vec::from_iter((0..10).map(|_| stream.upload(&[-1.0; 1000])));
    graph.replay()?;
    graph.replay()?;
    assert_eq!(ex.to_vec()?, after_two_steps(0, 1000));
    assert_eq!(ez.to_vec()?, after_two_steps(2, 1000));
    for buffer in would_reuse_them {
        assert_eq!(buffer?.to_vec()?, [-1.0; 1000]);
    }
    Ok(())
}

#[test]
fn an_error_names_the_field_at_fault() -> Result<()> {
    let (mut e, inputs) = twelve_arrays(4)?;
    let (short, foreign) = (inputs[0].slice(1..)?, stream()?.zeros(4)?);
    let mut fields = fields(&mut e, &inputs);
    fields.sources.z = Some(&short);
    let words = "it has 3 elements, but `fields.ex` has 4";
    refused(kernels::advance(1.0, &mut fields), "advance", "fields.sources.z", words);
    fields.sources.z = None;
    kernels::advance(1.0, &mut fields)?;
    fields.cy = &foreign;
    refused(kernels::advance(1.0, &mut fields), "advance", "fields.cy", "another stream");
    assert_eq!(e[2].to_vec()?, [10.0, 18.0, 28.0, 40.0]);
    Ok(())
}

#[test]
fn complex_numbers_are_elements_values_and_template_arguments() -> Result<()> {
    let stream = stream()?;
    let mut z = stream.upload(&[Complex::new(1.0_f32, 2.0), Complex::new(3.0, -1.0)])?;
    kernels::rotate(&mut z, Complex::new(0.0, 1.0))?;
    kernels::square(&mut z)?;
    assert_eq!(z.to_vec()?, [Complex::new(3.0, -4.0), Complex::new(-8.0, 6.0)]);
    let mut wide = stream.upload(&[Complex::new(1.0, 2.0)])?;
    kernels::rotate(&mut wide, Complex::new(3.0_f64, 4.0))?;
    assert_eq!(wide.to_vec()?, [Complex::new(-5.0, 10.0)]);

    let mut parts = stream.zeros::<f32>(3)?;
    let mut odd = parts.slice_mut(1..)?;
    let launch = kernels::square::<Complex<f32>>(&mut *odd.cast_mut()?);
    refused(launch, "square<Complex<f32>>", "x", "vectors of 8 bytes");
    Ok(())
}

/// The set of kernels comes from another crate, through a supertrait.
trait Sample: Float + From<u8> {}

impl Sample for f32 {}
impl Sample for f64 {}

fn wide_squares<T: Sample>(x: &mut DeviceSlice<T>) -> Result<Vec<f64>> {
    let mut out = x.stream().zeros(x.len())?;
    x.copy_from_host(&[2.into(), 3.into()])?;
    kernels::square(x)?;
    kernels::widen(x, &mut out)?;
    out.to_vec()
}

#[test]
fn one_bound_reaches_a_set_of_kernels() -> Result<()> {
    let stream = stream()?;
    assert_eq!(wide_squares::<f32>(&mut *stream.zeros(2)?)?, [4.0, 9.0]);
    assert_eq!(wide_squares::<f64>(&mut *stream.zeros(2)?)?, [4.0, 9.0]);
    let mut wide = stream.zeros::<i64>(1)?;
    kernels::widen(&*stream.upload(&[-7])?, &mut wide)?;
    assert_eq!(wide.to_vec()?, [-7]);
    Ok(())
}
