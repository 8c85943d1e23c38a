//! Every element arrives in its place, whatever the order and the cut.

use hip_npy::{Order, Piece, Reader, load_matrix};
use hip_rt::Result;

use crate::{array, refused, stream};

/// The place in C order of each element of an array, listed in Fortran order.
fn fortran_numbers(shape: &[usize]) -> Vec<u32> {
    let along = |inner: Vec<u32>, &size: &usize| {
        let size = size as u32;
        (0..size).flat_map(|index| inner.iter().map(move |place| place * size + index)).collect()
    };
    shape.iter().fold(vec![0], along)
}

#[test]
fn fortran_order_loads_as_c_order_at_any_rank() -> Result<()> {
    // The last takes several of the upload's chunks, which start within rows.
    for shape in [&[][..], &[5], &[1, 4, 1], &[2, 3], &[3, 1, 4, 5], &[701, 3, 1013]] {
        let stored = fortran_numbers(shape);
        let loaded = Reader::open(array("<u4", true, shape, &stored))?.load::<u32>(&stream())?;
        assert!(loaded.to_vec()?.into_iter().eq(0..stored.len() as u32), "{shape:?}");
    }
    let matrix = load_matrix::<f32>(&stream(), array("<u4", true, &[2, 3], &[0, 3, 1, 4, 2, 5]))?;
    assert_eq!(matrix.row(1)?.to_vec()?, [3.0, 4.0, 5.0]);
    Ok(())
}

#[test]
fn pieces_tile_their_part_and_hold_its_elements() -> Result<()> {
    let (stream, mut random) = (stream(), fastrand::Rng::with_seed(2));
    for case in 0..120 {
        // Lines that are near each other and far apart, and more than are converted at once.
        let limits = [[9, 9], [9, 9], [1500, 5], [5, 1500]][case % 4];
        let [rows, cols] =
            if case < 2 { [400, 400] } else { limits.map(|most| random.usize(..most)) };
        let fortran = if case < 2 { case == 0 } else { random.bool() };
        let c_numbers = || (0..(rows * cols) as u32).collect();
        let stored = if fortran { fortran_numbers(&[rows, cols]) } else { c_numbers() };
        let file = Reader::open(array("<u4", fortran, &[rows, cols], &stored))?;
        let mut inner = |len: usize| random.usize(..=len / 8)..len - random.usize(..=len / 3);
        let part = file.matrix()?.part(inner(rows), inner(cols))?;

        let mut all = stream.zeros::<i64>(part.len())?;
        file.upload(&part, &mut all)?;
        let (height, width) = part.stored_shape();
        let all = all.matrix(height, width)?;

        let max_len = random.usize(part.len() / 20 + 1..=part.len() + 1);
        let max_rows = random.usize(rows / 5 + 1..=rows + 1);
        let mut seen = vec![0; rows * cols];
        let pieces: Vec<_> = part.split(max_len, max_rows).collect();
        for piece in &pieces {
            assert!(piece.len() <= max_len.min(pieces[0].len()) && piece.rows().len() <= max_rows);
            let elements = file.to_vec::<i64>(piece)?;
            assert_eq!(piece.view_in(&part, &all)?.to_vec()?, elements, "{piece:?}");
            // A row's elements come from the left, so each is one more than the last.
            let starts = piece.rows().map(|row| (row * cols + piece.cols().start) as i64);
            let mut next: Vec<_> = starts.collect();
            piece.fold_rows(&elements, &mut next, |next, element| {
                assert_eq!(element, *next, "{piece:?}");
                *next += 1;
            });
            elements.iter().for_each(|&element| seen[element as usize] += 1);
        }
        let inside = |at| part.rows().contains(&(at / cols)) && part.cols().contains(&(at % cols));
        assert!(seen.into_iter().eq((0..rows * cols).map(|at| i32::from(inside(at)))), "{part:?}");
        assert!(pieces.is_sorted_by_key(|piece| (piece.rows().start, piece.cols().start)));
    }
    Ok(())
}

#[test]
fn rows_with_no_columns_come_in_bands() -> Result<()> {
    for order in [Order::C, Order::Fortran] {
        let bands: Vec<_> =
            Piece::whole(5, 0, order)?.split(0, 3).map(|band| band.rows()).collect();
        assert_eq!(bands, [0..3, 3..5]);
    }
    Ok(())
}

#[test]
fn a_piece_that_does_not_fit_is_refused() -> Result<()> {
    let file = Reader::open(array("|u1", false, &[2, 3], &[0_u8; 6]))?;
    let (matrix, other) = (file.matrix()?, Piece::whole(2, 3, Order::Fortran)?);
    refused(Piece::whole(1 << 32, 1 << 32, Order::C), "too big");
    refused(matrix.part(..3, ..), "rows 0..3 are not within 0..2");
    refused(matrix.part(.., 1..)?.part(.., 0..=usize::MAX), "not within 1..3");
    refused(file.to_vec::<u8>(&other), "another matrix");
    refused(file.read(&matrix, &mut [0_u8; 5]), "6 elements into 5");
    let elements = stream().zeros_2d::<u8>(3, 2)?;
    refused(matrix.view_in(&matrix, &elements), "cannot hold");
    refused(matrix.view_in(&other, &elements), "different matrices");
    Ok(())
}
