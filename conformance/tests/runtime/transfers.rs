use std::io;
use std::panic::{self, AssertUnwindSafe};

use hip_conformance::runtime::{dawdle, stream};
use hip_rt::Result;

use crate::{refused, with_settings};

/// Enough elements of four bytes for staging, ending in a short chunk.
const LARGE: usize = 6_400_001;

fn numbers(len: usize, seed: u32) -> Vec<u32> {
    (0..len as u32).map(|i| i.wrapping_mul(2_654_435_761) ^ seed).collect()
}

fn round_trips() -> Result<()> {
    let stream = stream()?;
    // One long line, many short rows, rows longer than a chunk, and less than one chunk.
    for (rows, cols, pitch) in
        [(1, LARGE, LARGE), (6401, 1000, 1003), (10, 700_001, 700_002), (3, 5, 7)]
    {
        let (host, mut back) = (numbers(rows * cols, 1), vec![0; rows * cols]);
        let mut buffer = stream.zeros::<u32>(1 + rows * pitch)?;
        let mut shifted = buffer.slice_mut(1..)?;
        let mut matrix = shifted.pitched_mut(rows, cols, pitch)?;
        dawdle(&stream)?;
        matrix.copy_from_host(&host)?;
        dawdle(&stream)?;
        matrix.copy_to_host(&mut back)?;
        assert!(back == host, "{rows} x {cols}");

        let mut expected = vec![0; 1 + rows * pitch];
        for (row, values) in expected[1..].chunks_mut(pitch).zip(host.chunks(cols)) {
            row[..cols].copy_from_slice(values);
        }
        assert!(buffer.to_vec()? == expected, "{rows} x {cols}, with its gaps");
    }
    Ok(())
}

#[test]
fn large_copies_are_right_when_staged() {
    with_settings(&[("HIP_RT_STAGING", "1"), ("HIP_CPU_SEED", "1")], round_trips);
}

#[test]
fn large_copies_are_right_by_the_vendors_path() {
    with_settings(&[("HIP_RT_STAGING", "0"), ("HIP_CPU_SEED", "1")], round_trips);
}

#[test]
fn a_slice_is_free_on_return_even_if_it_is_pinned() -> Result<()> {
    let stream = stream()?;
    let (mut pinned, mut buffer) = (stream.pinned::<u32>(1000)?, stream.zeros::<u32>(1000)?);
    let mut host = pinned.write()?;
    host.fill(1);
    dawdle(&stream)?;
    buffer.copy_from_host(&host)?;
    host.fill(2);
    dawdle(&stream)?;
    buffer.copy_to_host(&mut host)?;
    assert_eq!(*host, [1; 1000]);
    Ok(())
}

#[test]
fn each_result_belongs_to_its_own_round() -> Result<()> {
    let stream = stream()?;
    for len in [1000, 1_000_000] {
        // The same matrix of numbers, read from a new offset in each round.
        let rounds = 1000;
        let pool = numbers(len + rounds + 1, 7);
        let sums: Vec<_> =
            pool.windows(2).map(|w| w[0].wrapping_mul(3).wrapping_add(w[1])).collect();
        for round in 0..rounds {
            let mut a = stream.upload(&pool[round..][..len])?;
            let b = stream.upload(&pool[round + 1..][..len])?;
            let shape = (len / 1000, 1000);
            let (mut to, from) = (a.matrix_mut(shape.0, shape.1)?, b.matrix(shape.0, shape.1)?);
            hip_conformance::runtime::mix(&mut to, &from, 0)?;
            assert!(a.to_vec()? == sums[round..][..len], "round {round} of {len}");
        }
    }
    Ok(())
}

#[test]
fn upload_with_gives_whole_elements_their_index() -> Result<()> {
    let stream = stream()?;
    let mut buffer = stream.zeros::<[u32; 3]>(LARGE / 3)?;
    dawdle(&stream)?;
    buffer.upload_with(|first, chunk| {
        (first as u32..).zip(chunk).for_each(|(i, element)| *element = [i, 0, !i]);
        Ok(())
    })?;
    assert!((0..).zip(buffer.to_vec()?).all(|(i, element)| element == [i, 0, !i]));
    Ok(())
}

#[test]
fn upload_with_can_be_called_from_itself() -> Result<()> {
    let stream = stream()?;
    let mut outer = stream.zeros::<u32>(4 * LARGE)?;
    outer.upload_with(|_, chunk| {
        let mut inner = stream.zeros::<u32>(3).unwrap();
        let five = |_, chunk: &mut [u32]| {
            chunk.fill(5);
            Ok(())
        };
        inner.upload_with(five).unwrap();
        chunk.fill(inner.to_vec().unwrap()[2]);
        Ok(())
    })?;
    assert_eq!(outer.slice(4 * LARGE - 2..)?.to_vec()?, [5, 5]);
    Ok(())
}

#[test]
fn however_an_upload_ends_it_leaves_no_chunk_in_flight() {
    with_settings(&[("HIP_RT_STAGING", "1"), ("HIP_CPU_SEED", "1")], || {
        let (stream, twos) = (stream()?, stream()?.upload(&vec![2u32; LARGE])?);
        for ending in ["success", "error", "panic"] {
            let mut buffer = stream.zeros::<u32>(LARGE)?;
            let fill = |first, chunk: &mut [u32]| {
                chunk.fill(1);
                match ending {
                    "error" if first + chunk.len() == LARGE => Err(io::Error::other("no disk")),
                    "panic" if first + chunk.len() == LARGE => panic::resume_unwind(Box::new(())),
                    _ => Ok(()),
                }
            };
            dawdle(&stream)?;
            match panic::catch_unwind(AssertUnwindSafe(|| buffer.upload_with(fill))) {
                Ok(result) if ending == "error" => refused(result, &["no disk"]),
                outcome => assert_eq!(outcome.ok().transpose()?.is_none(), ending == "panic"),
            }
            // Another stream's download overwrites the chunks.
            twos.to_vec()?;
            let uploaded = buffer.to_vec()?;
            assert!(uploaded[0] == 1 && !uploaded.contains(&2), "{ending}");
        }
        Ok(())
    });
}

#[test]
fn a_closure_that_leaves_elements_out_uploads_zeros() -> Result<()> {
    let mut buffer = stream()?.zeros::<u32>(LARGE)?;
    buffer.upload_with(|_, chunk| {
        chunk.fill(9);
        Ok(())
    })?;
    buffer.upload_with(|first, chunk| {
        if first == 0 {
            chunk.fill(1);
        }
        Ok(())
    })?;
    let uploaded = buffer.to_vec()?;
    assert!(uploaded.is_sorted_by(|a, b| a >= b) && (uploaded[0], uploaded[LARGE - 1]) == (1, 0));
    Ok(())
}
