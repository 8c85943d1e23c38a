//! Far more streams, sides and bytes than usual. The counts make quadratic work take minutes.

use std::task::{Context, Waker};
use std::time::Duration;
use std::{fs, thread};

use hip_conformance::runtime::{behind_a_gate, stream};
use hip_rt::{DeviceSlice, Result, Stream};

use crate::{with_settings, without_hanging};

#[test]
#[cfg_attr(not(hip_cpu), ignore = "a GPU's streams take too much of its memory")]
fn many_streams_come_and_go() {
    without_hanging(&[], || {
        let streams = (0..80_000).map(|_| stream()).collect::<Result<Vec<_>>>()?;
        assert_eq!(streams[79_999].upload(&[1])?.to_vec()?, [1]);
        Ok(())
    });
}

#[test]
fn overlaps_nest_deeply() {
    fn nest(stream: &Stream, rest: &mut DeviceSlice<u32>, value: u32) -> Result<()> {
        if rest.is_empty() {
            return Ok(());
        }
        let (mut head, mut tail) = rest.split_at_mut(1)?;
        stream.overlap(|_| head.fill(value), |side| nest(side, &mut tail, value + 1)).map(drop)
    }
    without_hanging(&[("RUST_MIN_STACK", "200000000")], || {
        let stream = stream()?;
        let mut buffer = stream.zeros::<u32>(20_000)?;
        nest(&stream, &mut buffer, 0)?;
        assert!(buffer.to_vec()?.into_iter().eq(0..20_000));
        Ok(())
    });
}

/// The process's threads, and the clock ticks that those of hip-rt have used.
fn threads_and_ticks() -> (usize, u64) {
    let tasks = fs::read_dir("/proc/self/task").unwrap();
    let stats =
        Vec::from_iter(tasks.flat_map(|task| fs::read_to_string(task?.path().join("stat"))));
    let ticks = |stat: &String| -> u64 {
        let fields = stat.rsplit(") ").next().unwrap().split(' ');
        fields.skip(11).take(2).map(|field| field.parse::<u64>().unwrap()).sum()
    };
    (stats.len(), stats.iter().filter(|stat| stat.contains("(hip-rt")).map(ticks).sum())
}

fn is_pending(future: &mut (impl Future + Unpin)) -> bool {
    std::pin::Pin::new(future).poll(&mut Context::from_waker(Waker::noop())).is_pending()
}

#[test]
fn many_streams_are_awaited_by_few_threads() {
    with_settings(&[("HIP_CPU_SEED", "")], || {
        let (busy, count) = (stream()?, if cfg!(hip_cpu) { 4000 } else { 200 });
        let streams = (0..count).map(|_| stream()).collect::<Result<Vec<_>>>()?;
        let mut futures = Vec::new();
        behind_a_gate(&busy, || {
            let (gate, (before, _)) = (busy.record()?, threads_and_ticks());
            for stream in &streams {
                stream.wait(&gate)?;
                futures.push(Box::pin(stream.done()));
            }
            assert!(futures.iter_mut().all(is_pending));
            assert!(threads_and_ticks().0 <= before + 4);
            Ok(())
        })?;
        futures.into_iter().try_for_each(pollster::block_on)
    });
}

#[test]
fn a_future_does_not_spin() {
    with_settings(&[("HIP_CPU_SEED", ""), ("HIP_CPU_FAULTS", "1")], || {
        let stream = stream()?;
        behind_a_gate(&stream, || {
            let mut future = Box::pin(stream.done());
            assert!(is_pending(&mut future));
            thread::sleep(Duration::from_secs(1));
            // A tick is 10 ms.
            assert!(threads_and_ticks().1 < 15);
            Ok(())
        })
    });
}

#[test]
fn large_elements_take_few_calls_and_little_stack() {
    // A memset for each run of bytes would reach the call that fails.
    with_settings(&[("HIP_CPU_FAIL_CALL", "hipMemsetAsync:100")], || {
        let stream = stream()?;
        let mut huge = stream.zeros::<[u8; 16 << 20]>(2)?;
        huge.upload_with(|first, chunk| {
            chunk[0][5] = first as u8 + 1;
            Ok(())
        })?;
        let marks = huge.cast::<u8>()?.slice(5..)?.pitched(2, 1, 16 << 20)?.to_vec()?;
        assert_eq!(marks, [1, 2]);

        let pattern = Vec::from_iter((0..1u32 << 16).map(|i| i.wrapping_mul(0x9e37_79b9)));
        let mut large = stream.zeros::<[u32; 1 << 16]>(3)?;
        large.fill(*pattern.first_chunk().unwrap())?;
        assert!(large.cast::<u32>()?.to_vec()? == pattern.repeat(3));
        Ok(())
    });
}

#[test]
fn fills_behind_a_long_kernel_reuse_their_source() {
    // The gate and the two values take one pinned block each.
    with_settings(&[("HIP_CPU_SEED", ""), ("HIP_CPU_FAIL_CALL", "hipHostMalloc:4")], || {
        let stream = stream()?;
        let mut numbers = stream.zeros::<f64>(4)?;
        behind_a_gate(&stream, || (0..100).try_for_each(|i| numbers.fill(f64::from(1 + i % 2))))?;
        assert_eq!(numbers.to_vec()?, [2.0; 4]);
        Ok(())
    });
}
