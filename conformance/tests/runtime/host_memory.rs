use std::mem;

use hip_conformance::runtime::{dawdle, mix_slices, stream};
use hip_rt::{Buffer, HostBuffer, Result, Stream};

use crate::{refused, with_settings};

const LEN: usize = 1_000_000;

/// Starts uploading ones behind a slow kernel.
fn in_flight(stream: &Stream) -> Result<(HostBuffer<u32>, Buffer<u32>)> {
    let (mut pinned, mut buffer) = (stream.pinned(LEN)?, stream.zeros(LEN)?);
    pinned.write()?.fill(1);
    dawdle(stream)?;
    buffer.copy_from(&pinned)?;
    Ok((pinned, buffer))
}

#[test]
fn writing_waits_for_an_upload() -> Result<()> {
    let (mut pinned, buffer) = in_flight(&stream()?)?;
    pinned.write()?[LEN - 1] = 9;
    assert!(buffer.to_vec()? == vec![1; LEN]);
    Ok(())
}

#[test]
fn a_dropped_buffer_is_not_reused_during_its_upload() -> Result<()> {
    let stream = stream()?;
    let (pinned, buffer) = in_flight(&stream)?;
    drop(pinned);
    stream.pinned::<u32>(LEN)?.write()?.fill(9);
    assert!(buffer.to_vec()? == vec![1; LEN]);
    Ok(())
}

#[test]
fn a_forgotten_guard_stops_work_and_not_the_wait() -> Result<()> {
    let (mut pinned, mut buffer) = in_flight(&stream()?)?;
    mem::forget(pinned.read()?);
    refused(pinned.fill(0), &["the host holds"]);
    buffer.copy_from(&pinned)?;
    mem::forget(pinned.write()?);
    refused(buffer.copy_from(&pinned), &["the host holds"]);
    pinned.write()?.fill(9);
    assert!(buffer.to_vec()? == vec![1; LEN]);
    buffer.copy_from(&pinned)?;
    assert_eq!(buffer.slice(..1)?.to_vec()?, [9]);
    Ok(())
}

#[test]
fn reading_waits_for_kernels_copies_and_fills() -> Result<()> {
    let stream = stream()?;
    let source = stream.upload(&[1, 2, 3, 4])?;
    for mut memory in [stream.pinned::<u32>(4)?, stream.managed(4)?] {
        assert_eq!(*memory.read()?, [0; 4]);
        dawdle(&stream)?;
        memory.copy_from(&source)?;
        assert_eq!(*memory.read()?, [1, 2, 3, 4]);
        dawdle(&stream)?;
        mix_slices(&mut memory, &source, 1)?;
        assert_eq!(*memory.read()?, [5, 9, 13, 17]);
        dawdle(&stream)?;
        memory.pitched_mut(2, 1, 2)?.fill(7)?;
        assert_eq!(*memory.read()?, [7, 9, 7, 17]);
    }
    Ok(())
}

#[test]
fn a_column_goes_through_pinned_memory() -> Result<()> {
    let stream = stream()?;
    let (mut matrix, mut pinned) = (stream.zeros_2d::<u32>(3, 2)?, stream.pinned::<u32>(3)?);
    matrix.copy_from_host(&[1, 2, 3, 4, 5, 6])?;
    pinned.matrix_mut(3, 1)?.copy_from(&matrix.block(.., 1..)?)?;
    assert_eq!(*pinned.read()?, [2, 4, 6]);
    matrix.block_mut(.., ..1)?.copy_from(&pinned.matrix(3, 1)?)?;
    assert_eq!(matrix.to_vec()?, [2, 2, 4, 4, 6, 6]);
    Ok(())
}

#[test]
fn a_refused_call_leaves_the_fence_where_it_was() {
    with_settings(&[("HIP_CPU_SEED", "1")], || {
        let streams = [stream()?, stream()?];
        for (a, b) in [(&streams[0], &streams[1]), (&streams[1], &streams[0])] {
            for capturing in [a, b] {
                let (mut pinned, mut other) = (a.pinned::<u32>(4)?, b.zeros::<u32>(4)?);
                dawdle(a)?;
                pinned.fill(7)?;
                // Dropping the graph would wait for the stream.
                let _graph = capturing.capture(|_| {
                    refused(pinned.move_to(b), &["capturing"]);
                    refused(other.copy_from_peer(&pinned), &["capturing"]);
                    Ok(())
                })?;
                assert_eq!((pinned.stream(), &*pinned.read()?), (a, &[7; 4][..]));
            }
        }
        Ok(())
    });
}
