//! Shapes: dense matrices, chunks, single elements, and ndarray's arrays.

use std::collections::HashSet;

use hip_conformance::runtime::stream;
use hip_rt::ndarray::{Array, ArrayD, Axis, Slice, arr0, s};
use hip_rt::{Dim3, Result};

use crate::refused;

#[test]
fn a_dense_matrix_is_its_elements_and_no_more() -> Result<()> {
    let stream = stream()?;
    let mut dense = stream.zeros_dense::<f32>(1200, 4)?;
    assert_eq!((dense.rows(), dense.cols(), dense.pitch()), (1200, 4, 4));
    dense.as_slice_mut().unwrap().slice_mut(9..10)?.fill(1.0)?;
    assert_eq!((dense.get(2, 1)?, dense.get(1, 2)?), (1.0, 0.0));
    let address = dense.as_ptr();
    let again = dense.into_flat()?.into_matrix(4, 1200)?;
    assert_eq!((again.as_ptr(), again.get(0, 9)?), (address, 1.0));
    refused(again.get(4, 0), &["4 rows"]);
    refused(again.into_flat()?.into_matrix(7, 7), &["4800 elements", "7 x 7"]);
    refused(stream.zeros_dense::<f32>(1 << 32, 1 << 32), &["too large"]);
    Ok(())
}

#[test]
fn a_clone_keeps_the_pitch_and_a_copy_of_a_view_is_dense() -> Result<()> {
    let mut matrix = stream()?.zeros_2d::<u32>(2, 3)?;
    matrix.copy_from_host(&[1, 2, 3, 4, 5, 6])?;
    let (clone, corner) = (matrix.try_clone()?, matrix.block(.., 1..)?.to_buffer()?);
    matrix.fill(0)?;
    assert_eq!((clone.pitch(), clone.to_vec()?), (64, vec![1, 2, 3, 4, 5, 6]));
    assert_eq!((corner.pitch(), corner.to_vec()?), (2, vec![2, 3, 5, 6]));
    assert!(clone.as_slice().is_none());
    assert_eq!(clone.into_flat()?.try_clone()?.to_vec()?, [1, 2, 3, 4, 5, 6]);
    Ok(())
}

#[test]
fn a_matrix_casts_if_its_rows_and_its_pitch_do() -> Result<()> {
    let bytes = stream()?.upload(&[1u8, 1, 0, 0, 2, 2, 0])?;
    assert_eq!(bytes.pitched(2, 2, 4)?.cast::<u16>()?.to_vec()?, [0x0101, 0x0202]);
    assert_eq!(bytes.pitched(1, 2, 3)?.cast::<u16>()?.pitch(), 1);
    refused(bytes.pitched(2, 2, 3)?.cast::<u16>(), &["pitch of 3 bytes"]);
    refused(bytes.pitched(2, 3, 4)?.cast::<u16>(), &["3 bytes"]);
    Ok(())
}

#[test]
fn chunks_cover_an_array_once() -> Result<()> {
    let mut buffer = stream()?.zeros::<u8>(10)?;
    buffer.chunks_mut(4)?.zip(1..).try_for_each(|(mut chunk, value)| chunk.fill(value))?;
    assert_eq!(buffer.to_vec()?, [1, 1, 1, 1, 2, 2, 2, 2, 3, 3]);
    let mut column = buffer.matrix_mut(5, 2)?.into_block(.., 1..)?;
    column.row_chunks_mut(2)?.zip(7..).try_for_each(|(mut rows, value)| rows.fill(value))?;
    assert_eq!(column.row_chunks(3)?.last().unwrap().to_vec()?, [8, 9]);
    refused(column.row_chunks_mut(0), &["`rows`", "empty"]);
    assert_eq!(buffer.to_vec()?, [1, 7, 1, 7, 2, 8, 2, 8, 3, 9]);
    assert_eq!(Vec::from_iter(buffer.chunks(usize::MAX)?.map(|chunk| chunk.len())), [10]);
    refused(buffer.chunks(0), &["`len`", "empty"]);
    refused(buffer.get(10), &["10 elements"]);
    Ok(())
}

#[test]
fn any_view_of_an_ndarray_goes_up_in_row_major_order() -> Result<()> {
    let (stream, random) = (stream()?, &mut fastrand::Rng::with_seed(1));
    let small = (0..40).map(|_| Vec::from_iter((0..random.usize(1..5)).map(|_| random.usize(..6))));
    // The large ones end their chunks in the middle of each axis.
    let shapes =
        Vec::from_iter(small.chain([vec![1500, 701], vec![3, 700_001], vec![67, 101, 203]]));
    for shape in shapes {
        let len = shape.iter().product::<usize>() as u32;
        let host = ArrayD::from_shape_vec(shape.clone(), Vec::from_iter(0..len)).unwrap();
        let mut view = host.view();
        view.swap_axes(0, random.usize(..shape.len()));
        view.slice_axis_inplace(Axis(0), Slice::new(0, None, [-1, 2, -3][random.usize(..3)]));
        assert!(stream.upload_array(&view)?.to_array()?.iter().eq(&view), "{view:?}");
    }
    assert_eq!(stream.upload_array(&arr0(5))?.to_vec()?, [5]);
    Ok(())
}

#[test]
fn a_matrix_takes_an_ndarray_of_its_shape() -> Result<()> {
    let (host, stream) = (Array::from_shape_fn((4, 3), |(i, j)| 10 * i + j), stream()?);
    let mut pitched = stream.zeros_2d::<usize>(3, 2)?;
    pitched.copy_from_array(&host.slice(s![..;2, ..]).t())?;
    assert_eq!(pitched.to_array()?, host.slice(s![..;2, ..]).t());
    refused(pitched.copy_from_array(&host.slice(s![..2, ..])), &["`host`", "2 x 3", "3 x 2"]);
    refused(pitched.row_mut(0)?.copy_from_array(&host), &["12 elements into 2"]);
    let repeated = host.row(1);
    assert_eq!(stream.upload_array(&repeated.broadcast((2, 3)).unwrap())?.get(1, 2)?, 12);
    Ok(())
}

#[test]
fn sizes_convert_and_handles_hash() -> Result<()> {
    let sizes = [Dim3::from((4u32, 2usize)), [4u32, 2].into(), [4, 2, 1].into(), (4, 2, 1).into()];
    assert_eq!(HashSet::from(sizes), HashSet::from([Dim3([4, 2, 1])]));
    let (a, b) = (stream()?, stream()?);
    #[expect(clippy::mutable_key_type, reason = "a stream hashes by its address")]
    let streams = HashSet::from([a.clone(), a.zeros::<u8>(1)?.stream().clone(), b.clone()]);
    assert_eq!((streams.len(), HashSet::from([a.device(), b.device()]).len()), (2, 1));
    Ok(())
}
