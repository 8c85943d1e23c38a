use hip_rt::half::{bf16, f16};
use hip_rt::{Launch, Pod, Result};

use crate::stream;
use kernels::{Interval, Settings};

mod kernels {
    hip_rt::include_kernels!("arguments");
}

fn threads(count: usize) -> Launch {
    Launch::new(1, count)
}

#[test]
fn scalars_of_every_width_arrive() -> Result<()> {
    let stream = stream()?;
    let mut out = stream.zeros(13)?;
    // SAFETY: one thread writes 13 elements.
    unsafe {
        kernels::scalars(
            &stream,
            threads(1),
            -128,
            255,
            -32_768,
            65_535,
            -7,
            4_000_000_000,
            -(1 << 40),
            1 << 63,
            1 << 33,
            0.375,
            0.1,
            true,
            7,
            &mut out,
        )?;
    }
    let power = |exponent| 2_f64.powi(exponent);
    let (narrow, wide) =
        ([-128.0, 255.0, -32_768.0, 65_535.0, -7.0, 4e9], [-power(40), power(63), power(33)]);
    assert_eq!(out.to_vec()?, [&narrow[..], &wide, &[0.375, 0.1, 1.0, 7.0]].concat());
    Ok(())
}

#[test]
fn a_struct_with_padding_arrives_by_value() -> Result<()> {
    let stream = stream()?;
    let source = stream.upload(&[1.0, 2.0, 3.0])?;
    let mut out = stream.zeros(3)?;
    let settings = Settings {
        enabled: true,
        scale: 10.0,
        offsets: [-300, 5, 300],
        interval: Interval { low: -1.0, high: 99.0 },
        source: source.as_ptr(),
    };
    // SAFETY: both buffers have an element for each thread, and `source` outlives the download.
    unsafe { kernels::apply(&stream, threads(3), 100, settings, &mut out)? };
    assert_eq!(out.to_vec()?, [99.0, 125.0, 199.0]);
    Ok(())
}

#[test]
fn a_buffer_holds_structs() -> Result<()> {
    let stream = stream()?;
    let intervals =
        stream.upload(&[Interval { low: 1.0, high: 4.0 }, Interval { low: -2.0, high: 6.0 }])?;
    let mut out = stream.zeros(2)?;
    // SAFETY: both buffers have an element for each thread.
    unsafe { kernels::widths(&stream, threads(2), &intervals, &mut out)? };
    assert_eq!(out.to_vec()?, [3.0, 8.0]);
    Ok(())
}

#[test]
fn a_view_points_at_its_first_element() -> Result<()> {
    let stream = stream()?;
    let mut values = stream.upload(&[10, 20, 30, 40, 50])?;
    let mut middle = values.slice_mut(1..4)?;
    // SAFETY: the view has three elements.
    unsafe { kernels::increment(&stream, Launch::covering(3), &mut middle, None, None, 3)? };
    assert_eq!(values.to_vec()?, [10, 21, 31, 41, 50]);
    Ok(())
}

#[test]
fn optional_memory_is_passed_when_given() -> Result<()> {
    let stream = stream()?;
    let (mut values, bias) = (stream.upload(&[10, 20])?, stream.upload(&[100, 200])?);
    let mut old = stream.zeros(2)?;
    // SAFETY: each buffer has two elements.
    unsafe {
        kernels::increment(&stream, threads(2), &mut values, Some(&bias), Some(&mut old), 2)?
    };
    assert_eq!((values.to_vec()?, old.to_vec()?), (vec![111, 221], vec![10, 20]));
    Ok(())
}

#[test]
fn pitched_matrices_pass_their_first_element() -> Result<()> {
    let stream = stream()?;
    let storage = stream.upload(&Vec::from_iter(0..12))?;
    let whole = storage.matrix(3, 4)?;
    let from = whole.block(1.., 1..)?;
    let mut to = stream.zeros_2d(3, 2)?;
    let (launch, pitch) = (Launch::new(1, (3, 2)), to.pitch());
    // SAFETY: there is one thread for each element, and the pitches are the matrices' own.
    unsafe { kernels::transpose(&stream, launch, &from, from.pitch(), &mut to, pitch)? };
    assert_eq!(to.to_vec()?, [5, 9, 6, 10, 7, 11]);
    Ok(())
}

#[test]
fn a_raw_pointer_passes_for_void() -> Result<()> {
    let stream = stream()?;
    let mut words = stream.zeros::<u32>(2)?;
    // SAFETY: five of the buffer's eight bytes are written, in its own stream.
    unsafe { kernels::set_bytes(&stream, threads(5), words.as_mut_ptr().cast(), 0xab)? };
    assert_eq!(words.to_vec()?, [0xabab_abab, 0xab]);
    Ok(())
}

#[test]
fn half_precision_values_arrive_and_round() -> Result<()> {
    let stream = stream()?;
    let inputs = [0.0, 1.5, -3.0, 1000.0];
    let mut halves = stream.upload(&inputs.map(f16::from_f32))?;
    let mut brains = stream.upload(&inputs.map(bf16::from_f32))?;
    // SAFETY: both buffers have an element for each thread.
    unsafe {
        kernels::scale_f16(&stream, threads(4), f16::from_f32(4.0), &mut halves)?;
        kernels::scale_bf16(&stream, threads(4), bf16::from_f32(4.0), &mut brains)?;
    }
    // Neither type can hold 4001.
    let expected = [1.0, 7.0, -11.0, 4000.0];
    assert_eq!(halves.to_vec()?, expected.map(f16::from_f32));
    assert_eq!(brains.to_vec()?, expected.map(bf16::from_f32));
    Ok(())
}

#[test]
fn half2_adds_lane_by_lane() -> Result<()> {
    let stream = stream()?;
    let pairs = |values: [[f32; 2]; 2]| values.map(|pair| pair.map(f16::from_f32));
    let x = stream.upload(&pairs([[1.0, 2.0], [3.0, 4.0]]))?;
    let mut y = stream.upload(&pairs([[0.5, 10.0], [-3.0, 20.0]]))?;
    // SAFETY: both buffers have an element for each thread.
    unsafe { kernels::add_pairs(&stream, threads(2), &x, &mut y)? };
    assert_eq!(y.to_vec()?, pairs([[1.5, 12.0], [0.0, 24.0]]));
    Ok(())
}

#[test]
fn float4_has_operators_and_passes_by_value() -> Result<()> {
    let stream = stream()?;
    let mut values = stream.upload(&[[1.0, 2.0, 3.0, 4.0], [5.0, 6.0, 7.0, 8.0]])?;
    let shift = [100.0, 200.0, 300.0, 400.0];
    // SAFETY: the buffer has an element for each thread.
    unsafe { kernels::scale_vectors(&stream, threads(2), &mut values, 2.0, shift)? };
    assert_eq!(values.to_vec()?, [[102.0, 204.0, 306.0, 408.0], [110.0, 212.0, 314.0, 416.0]]);
    Ok(())
}

#[test]
fn vector_types_are_laid_out_as_arrays() -> Result<()> {
    let stream = stream()?;
    let mut triples = stream.upload(&[[1, 2, 3], [4, 5, 6]])?;
    let mut bytes = stream.upload(&[[1, 2, 3, 4], [5, 6, 7, 8]])?;
    let mut pairs = stream.upload(&[[1.0, 2.0], [3.0, 4.0]])?;
    // SAFETY: each buffer has an element for each thread.
    unsafe { kernels::rotate_vectors(&stream, threads(2), &mut triples, &mut bytes, &mut pairs)? };
    assert_eq!(triples.to_vec()?, [[2, 3, 1], [5, 6, 4]]);
    assert_eq!(bytes.to_vec()?, [[2, 3, 4, 1], [6, 7, 8, 5]]);
    assert_eq!(pairs.to_vec()?, [[2.0, 1.0], [4.0, 3.0]]);
    Ok(())
}

#[test]
fn types_choose_a_templates_instance() -> Result<()> {
    fn total<T: Pod, S: Pod>(values: &[T]) -> Result<S>
    where
        (): kernels::total::Instance<T, S>,
    {
        let stream = stream()?;
        let (values, mut out) = (stream.upload(values)?, stream.zeros(1)?);
        // SAFETY: one thread reads the whole buffer and writes one element.
        unsafe { kernels::total(&stream, threads(1), &values, values.len(), &mut out)? };
        Ok(out.to_vec()?[0])
    }
    // Each total is more than the element type can hold.
    assert_eq!(total::<f32, f64>(&[16_777_216.0, 1.0])?, 16_777_217.0);
    assert_eq!(total::<i32, i64>(&[i32::MAX, i32::MAX])?, 4_294_967_294);
    assert_eq!(total::<f16, f32>(&[f16::MAX, f16::MAX])?, 131_008.0);
    assert_eq!(kernels::total::kernel::<i32, i64>().name(), "total<i32, i64>");
    Ok(())
}

#[test]
fn constants_choose_a_templates_instance() -> Result<()> {
    let stream = stream()?;
    let (mut forwards, mut backwards) = (stream.zeros(3)?, stream.zeros(3)?);
    // SAFETY: both buffers have an element for each thread.
    unsafe {
        kernels::count::<{ kernels::STEP }, false>(&stream, threads(3), &mut forwards)?;
        kernels::count::<-2, true>(&stream, threads(3), &mut backwards)?;
    }
    assert_eq!((forwards.to_vec()?, backwards.to_vec()?), (vec![0, 3, 6], vec![-4, -2, 0]));
    Ok(())
}

#[test]
fn a_cast_chooses_an_overload() -> Result<()> {
    let stream = stream()?;
    let (mut single, mut double) = (stream.zeros(1)?, stream.zeros(1)?);
    // SAFETY: each kernel writes one element.
    unsafe {
        kernels::size_of_f32(&stream, threads(1), &mut single)?;
        kernels::size_of_f64(&stream, threads(1), &mut double)?;
    }
    assert_eq!((single.to_vec()?[0], double.to_vec()?[0]), (4.0, 8.0));
    Ok(())
}

#[test]
fn kernels_of_any_linkage_launch() -> Result<()> {
    let stream = stream()?;
    let mut out = stream.zeros(3)?;
    // SAFETY: each kernel writes one of the three elements.
    unsafe {
        kernels::internal(&stream, threads(1), &mut out)?;
        kernels::unnamed_namespace(&stream, threads(1), &mut out)?;
        kernels::unmangled(&stream, threads(1), &mut out)?;
    }
    assert_eq!(out.to_vec()?, [1, 2, 3]);
    Ok(())
}
