use hip_conformance::runtime::{mix_slices, stream};
use hip_rt::{Buffer, Pod, Result, Stream};

use crate::refused;

#[test]
fn empty_buffers_do_everything_and_spoil_nothing() -> Result<()> {
    let stream = stream()?;
    let (mut a, b) = (stream.zeros::<u32>(0)?, stream.upload::<u32>(&[])?);
    let (mut pinned, managed) = (stream.pinned::<u32>(0)?, stream.managed::<u32>(0)?);
    a.fill(0x0102_0304)?;
    a.copy_from(&b)?;
    a.upload_with(|_, _| unreachable!())?;
    pinned.copy_from(&managed)?;
    mix_slices(&mut a, &b, 1)?;
    assert!(a.to_vec()?.is_empty() && pinned.write()?.is_empty() && managed.read()?.is_empty());
    for (rows, cols) in [(0, 0), (3, 0), (0, 5), (usize::MAX, 0)] {
        let mut matrix = stream.zeros_2d::<u32>(rows, cols)?;
        matrix.fill(7)?;
        assert_eq!((matrix.rows(), matrix.cols(), matrix.to_vec()?), (rows, cols, vec![]));
    }
    drop((a, b, pinned, managed));

    let mut next = stream.upload(&[1])?;
    mix_slices(&mut next, &stream.upload(&[2])?, 4)?;
    assert_eq!(next.to_vec()?, [9]);
    Ok(())
}

#[test]
fn zeros_are_zero_in_a_reused_block() -> Result<()> {
    let stream = stream()?;
    drop(stream.upload(&[9u8; 1000])?);
    assert_eq!(stream.zeros::<u8>(1000)?.to_vec()?, [0; 1000]);
    Ok(())
}

/// Fills random blocks of a matrix that starts at a random element, and checks every element.
fn fills<T: Pod + PartialEq + std::fmt::Debug>(stream: &Stream, values: &[T]) -> Result<()> {
    let random = &mut fastrand::Rng::with_seed(size_of::<T>() as u64);
    let (mut buffer, mut expected) = (stream.zeros::<T>(300)?, vec![T::zeroed(); 300]);
    for &value in values.iter().cycle().take(24) {
        let (start, rows, cols) = (random.usize(..5), random.usize(..8), random.usize(..34));
        let pitch = cols + random.usize(..3);
        buffer.slice_mut(start..)?.pitched_mut(rows, cols, pitch)?.fill(value)?;
        (0..rows).for_each(|row| expected[start + row * pitch..][..cols].fill(value));
        assert_eq!(buffer.to_vec()?, expected, "{rows} x {cols} / {pitch} from {start}");
    }
    Ok(())
}

#[test]
fn a_fill_takes_any_pattern_shape_and_alignment() -> Result<()> {
    let stream = stream()?;
    fills(&stream, &[1u8, 255])?;
    fills(&stream, &[0x0102u16, 0x0707])?;
    fills(&stream, &[[1u8, 2, 3]])?;
    fills(&stream, &[1.5f32, 0.0])?;
    fills(&stream, &[1.5f64, f64::from_bits(0x0102_0304_0102_0304)])?;
    fills(&stream, &[[1u32, 2, 3], [7, 7, 7]])?;

    let mut bytes = stream.zeros::<u8>(10)?;
    bytes.slice_mut(1..9)?.cast_mut::<[u8; 4]>()?.fill([1, 2, 3, 4])?;
    assert_eq!(bytes.to_vec()?, [0, 1, 2, 3, 4, 1, 2, 3, 4, 0]);
    Ok(())
}

#[test]
fn a_pitched_buffer_aligns_its_rows() -> Result<()> {
    let stream = stream()?;
    let mut matrix = stream.zeros_2d::<[f32; 3]>(3, 2)?;
    assert_eq!((matrix.rows(), matrix.cols(), matrix.pitch()), (3, 2, 64));
    assert_eq!(matrix.row(2)?.as_ptr().addr() % 256, 0);
    matrix.row_mut(1)?.fill([1.0; 3])?;
    assert_eq!(matrix.block(.., ..1)?.to_vec()?, [[0.0; 3], [1.0; 3], [0.0; 3]]);
    Ok(())
}

#[test]
fn the_parts_of_a_split_copy_to_each_other() -> Result<()> {
    let mut buffer = stream()?.upload(&[1, 2, 3, 4, 5, 6, 7, 8])?;
    let mut matrix = buffer.matrix_mut(2, 4)?;
    let (left, mut right) = matrix.split_cols_mut(2)?;
    right.copy_from(&left)?;
    assert_eq!(matrix.to_vec()?, [1, 2, 1, 2, 5, 6, 5, 6]);
    let (mut top, bottom) = matrix.split_rows_mut(1)?;
    top.copy_from(&bottom)?;
    assert_eq!(buffer.to_vec()?, [5, 6, 5, 6, 5, 6, 5, 6]);
    Ok(())
}

#[test]
fn views_stay_in_bounds() -> Result<()> {
    let stream = stream()?;
    let (mut buffer, other) = (stream.zeros::<u16>(6)?, stream.zeros::<u16>(6)?);
    refused(buffer.slice(2..7), &["2..7", "6 elements"]);
    refused(buffer.split_at_mut(7), &["0..7"]);
    refused(buffer.matrix(2, 2), &["6 elements", "2 x 2"]);
    refused(buffer.pitched(2, 3, 4), &["pitch of 4"]);
    refused(buffer.pitched(2, 3, 2), &["pitch of 2"]);
    refused(buffer.matrix(2, 3)?.block(..3, ..), &["2 rows"]);
    refused(buffer.matrix(2, 3)?.block(.., 4..), &["3 columns"]);
    refused(buffer.cast::<u64>(), &["12 bytes", "u64"]);
    refused(buffer.slice(1..3)?.cast::<u32>(), &["aligned"]);
    refused(buffer.copy_from_host(&[0; 7]), &["7 elements into 6"]);
    refused(buffer.copy_to_host(&mut [0; 5]), &["6 elements into 5"]);
    refused(buffer.matrix_mut(2, 3)?.copy_from(&other.matrix(3, 2)?), &["3 x 2", "2 x 3"]);
    Ok(())
}

#[test]
fn sizes_that_overflow_are_refused() -> Result<()> {
    let stream = stream()?;
    let (huge, side) = ((1 << 62) + 1, 1 << 32);
    refused(stream.zeros::<f32>(huge), &["too large"]);
    refused(stream.pinned::<f32>(huge), &["too large"]);
    refused(stream.managed::<f32>(huge), &["too large"]);
    refused(stream.zeros_2d::<f32>(side, side), &["too large"]);
    refused(stream.zeros_2d::<u8>(1, usize::MAX), &["too large"]);
    refused(stream.zeros::<f32>(0)?.matrix(side, side), &["too large"]);
    refused(stream.zeros::<f32>(1)?.pitched(side + 1, 1, side), &["too large"]);
    assert_eq!(stream.upload(&[5])?.to_vec()?, [5]);
    Ok(())
}

#[test]
fn the_stream_works_after_running_out_of_memory() -> Result<()> {
    let stream = stream()?;
    let bytes = 2 * stream.device().properties().total_memory;
    refused(stream.zeros::<u8>(bytes), &["out of memory", "hipMalloc", &bytes.to_string()]);
    // SAFETY: it has no preconditions.
    assert_eq!(unsafe { hip_rt::sys::hipGetLastError() }, hip_rt::sys::hipError_t::hipSuccess);
    assert_eq!(stream.upload(&[5])?.to_vec()?, [5]);
    Ok(())
}

#[test]
fn the_cache_reuses_blocks_on_their_stream_and_is_bounded() {
    // Other tests would share the cache.
    crate::with_settings(&[], || {
        let (first, second) = (stream()?, stream()?);
        let (device, address) = (first.device(), first.zeros::<u8>(4096)?.as_ptr());
        assert_ne!(second.zeros::<u8>(4096)?.as_ptr(), address);
        assert_eq!(first.zeros::<u8>(4000)?.as_ptr(), address);
        assert_eq!(device.memory()?.cached, 8192);
        drop(first);
        assert_eq!([second.zeros::<u8>(4096)?, second.zeros(4096)?].len(), 2);
        assert_eq!(device.memory()?.cached, 8192, "a finished stream's blocks serve the others");

        device.set_cache_limit(10_000);
        for len in [3000, 5000, 20_000, 7000] {
            second.zeros::<u8>(len)?;
            assert!((1..=10_000).contains(&device.memory()?.cached));
        }
        drop(second);
        assert_eq!(device.memory()?.cached, 0);
        Ok(())
    });
}

#[test]
fn counters_are_zero_and_never_a_used_block() -> Result<()> {
    let stream = stream()?;
    drop(stream.upload(&[9u32; 16])?);
    for _ in 0..2 {
        // SAFETY: nothing writes to them.
        assert_eq!(unsafe { stream.counters(16) }?.to_vec()?, [0; 16]);
    }
    Ok(())
}

#[test]
fn raw_memory_must_be_the_devices() -> Result<()> {
    let mut host = [0u32; 4];
    // SAFETY: the array outlives the call, which fails.
    refused(unsafe { Buffer::from_raw(&stream()?, host.as_mut_ptr(), 4) }, &["not device memory"]);
    Ok(())
}

/// hip-cpu reports each memset and 2-D copy that some release of AMD's would get wrong.
#[test]
fn fills_avoid_the_faults_of_every_release() {
    crate::with_settings(&[("HIP_CPU_FAULTS", "1")], || {
        let stream = stream()?;
        let mut device = stream.zeros::<u8>(48)?;
        let (mut pinned, mut managed) = (stream.pinned::<u8>(48)?, stream.managed::<u8>(48)?);
        for memory in [&mut *device, &mut pinned, &mut managed] {
            let mut expected = [0; 48];
            let mut work = || {
                memory.slice_mut(1..3)?.fill(1)?;
                memory.slice_mut(8..16)?.cast_mut()?.fill(7u16)?;
                memory.slice_mut(16..32)?.cast_mut()?.fill(1.0f64)?;
                memory.slice_mut(33..)?.pitched_mut(3, 2, 5)?.fill(3)
            };
            expected[1..3].fill(1);
            expected[8..16].copy_from_slice(&7u16.to_ne_bytes().repeat(4));
            expected[16..32].copy_from_slice(&1.0f64.to_ne_bytes().repeat(2));
            (0..3).for_each(|row| expected[33 + 5 * row..][..2].fill(3));
            work()?;
            let graph = stream.capture(|_| work())?;
            for _ in 0..3 {
                assert_eq!(memory.to_vec()?, expected);
                memory.fill(0)?;
                graph.replay()?;
            }
        }
        Ok(())
    });
}
