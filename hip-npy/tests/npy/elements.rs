//! Types, byte orders and conversions.

use hip_npy::{Dtype, Element, Reader, load};
use hip_rt::Result;
use hip_rt::half::f16;

use crate::{array, refused, stream};

fn loaded<A: bytemuck::Pod, T: Element>(descr: &str, elements: &[A]) -> Result<Vec<T>> {
    load(&stream(), array(descr, false, &[elements.len()], elements))?.to_vec()
}

#[test]
fn big_endian_numbers_are_swapped_before_they_are_converted() -> Result<()> {
    assert_eq!(loaded::<_, i16>(">i2", &[(-2_i16).to_be_bytes()])?, [-2]);
    assert_eq!(loaded::<_, f64>(">u4", &[70_000_u32.to_be_bytes()])?, [70_000.0]);
    assert_eq!(loaded::<_, f32>(">f8", &[1.5_f64.to_be_bytes()])?, [1.5]);
    assert_eq!(loaded::<_, u8>("|b1", &[0_u8, 1, 2])?, [0, 1, 1]);
    Ok(())
}

#[test]
fn a_value_outside_the_type_is_refused() -> Result<()> {
    assert_eq!(loaded::<_, i8>("<i8", &[-128_i64, 127])?, [-128, 127]);
    refused(loaded::<_, i8>("<i8", &[0_i64, 128]), "outside the range of int8");
    refused(loaded::<_, u64>("|i1", &[-1_i8]), "outside the range of uint64");
    refused(loaded::<_, i64>("<u8", &[1_u64 << 63]), "outside the range of int64");
    refused(loaded::<_, f32>("<f8", &[1e39_f64]), "outside the range of float32");
    refused(loaded::<_, f16>("<i4", &[65_520_i32]), "outside the range of float16");
    refused(loaded::<f32, i32>("<f4", &[]), "float32, which does not load as int32");
    refused(loaded::<_, f64>("<c8", &[[1_f32, 2.0]]), "complex64, which does not load");
    Ok(())
}

#[test]
fn floats_round_once_and_keep_nan_and_infinity() -> Result<()> {
    let above_a_tie = 1.0 + 2_f64.powi(-11) + 2_f64.powi(-40);
    let values = [above_a_tie, 1.0 + 2_f64.powi(-11), 1e-300, -0.0, f64::NEG_INFINITY, f64::NAN];
    let halves = loaded::<_, f16>("<f8", &values)?;
    let bits: Vec<_> = halves[..5].iter().map(|half| half.to_bits()).collect();
    assert_eq!(bits, [0x3c01, 0x3c00, 0, 0x8000, 0xfc00]);
    assert!(halves[5].is_nan());
    refused(loaded::<_, f16>("<f8", &[1e300_f64]), "outside the range");
    // By way of `f64`, this would be a tie, and round down.
    let integer = (1_u64 << 60) + (1 << 36) + 1;
    assert_eq!(loaded::<_, f32>("<u8", &[integer])?, [((1_u64 << 60) + (1 << 37)) as f32]);
    Ok(())
}

#[test]
fn a_view_takes_the_bits_as_they_are() -> Result<()> {
    let file = array(">u8", false, &[1], &[(u64::MAX - 1).to_be_bytes()]);
    let mut file = Reader::open(&file)?;
    refused(file.view_as(Dtype::I32), "cannot be viewed as int32");
    file.view_as(Dtype::I64)?;
    assert_eq!(file.to_vec::<i64>(&file.flat())?, [-2]);
    Ok(())
}

#[test]
#[cfg(feature = "complex")]
fn each_part_of_a_complex_number_is_swapped_alone() -> Result<()> {
    use num_complex::Complex;
    let stored = [[1_f32.to_be_bytes(), (-2_f32).to_be_bytes()]];
    assert_eq!(loaded::<_, Complex<f32>>(">c8", &stored)?, [Complex::new(1.0, -2.0)]);
    Ok(())
}
