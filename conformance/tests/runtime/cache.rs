//! What becomes of dropped memory. Each case has a process, and so the caches, to itself.

use std::sync::Barrier;
use std::thread;

use hip_conformance::runtime::{behind_a_gate, dawdle, mix_slices, stream};
use hip_rt::Result;

use crate::with_settings;

const MIB: usize = 1 << 20;

#[test]
#[cfg_attr(not(hip_cpu), ignore = "needs hip-cpu's settings")]
fn threads_that_run_short_together_both_get_the_cached_memory() {
    with_settings(&[("HIP_CPU_MEMORY", "64M")], || {
        let streams = [stream()?, stream()?, stream()?];
        // SAFETY: nothing reads them.
        let allocate = |stream: usize, bytes| unsafe { streams[stream].uninit::<u8>(bytes) };
        let _live = allocate(0, 56 * MIB)?;
        for _ in 0..100 {
            drop((0..32).map(|_| allocate(0, MIB / 4)).collect::<Result<Vec<_>>>()?);
            let start = &Barrier::new(2);
            thread::scope(|scope| {
                let ask = |stream| scope.spawn(move || (start.wait(), allocate(stream, MIB)).1);
                [ask(1), ask(2)]
                    .map(|asked| asked.join().unwrap())
                    .into_iter()
                    .try_for_each(|got| got.map(drop))
            })?;
            streams[0].device().empty_cache();
        }
        Ok(())
    });
}

#[test]
fn no_drop_waits_for_another_stream_and_the_memory_is_still_freed() {
    with_settings(&[("HIP_CPU_SEED", "")], || {
        let (own, busy) = (stream()?, stream()?);
        let (device, mut small) = (own.device(), own.upload(&[1u8])?);
        device.set_cache_limit(MIB);
        let buffers =
            (own.zeros::<u8>(64 * MIB)?, own.pinned::<u8>(2 * MIB)?, own.managed::<u8>(8)?);
        own.synchronize()?;
        behind_a_gate(&busy, || {
            drop(buffers);
            small.fill(2)?;
            // A card's driver may itself wait in an allocation.
            if cfg!(hip_cpu) {
                own.zeros::<f64>(MIB)?.fill(1.0)?;
            }
            own.synchronize()
        })?;
        assert!(device.memory()?.cached <= MIB);
        // Other programs can use a real card.
        while cfg!(hip_cpu) && device.memory().map(|memory| memory.total - memory.free)? > MIB {
            thread::yield_now();
        }
        Ok(())
    });
}

#[test]
fn a_capture_reuses_the_buffers_that_it_makes_and_drops() {
    with_settings(&[], || {
        let stream = stream()?;
        let (mut total, input) = (stream.zeros::<u32>(1)?, stream.upload(&vec![1u32; MIB / 4])?);
        let mut addresses = Vec::new();
        let graph = stream.capture(|_| {
            mix_slices(&mut total, &input.slice(..1)?, 0)?;
            // Each replay reads it, so it is not the capture's to reuse.
            drop(input);
            (0..300).try_for_each(|step| {
                let mut scratch = stream.zeros::<u32>(MIB / 4)?;
                // SAFETY: nothing writes to them.
                let counters = unsafe { stream.counters(8) }?;
                addresses.extend([scratch.as_ptr(), counters.as_ptr()]);
                mix_slices(&mut total, &scratch.slice(..1)?, step)?;
                scratch.slice_mut(..1)?.fill(9)
            })
        })?;
        addresses.sort();
        addresses.dedup();
        assert_eq!(addresses.len(), 2);
        let mut expected = 0u32;
        for _ in 0..2 {
            graph.replay()?;
            let terms = [1].into_iter().chain(0..300);
            expected = terms.fold(expected, |total, term| total.wrapping_mul(3).wrapping_add(term));
            assert_eq!(total.to_vec()?, [expected]);
        }
        Ok(())
    });
}

#[test]
fn pinned_memory_is_reused_as_zeros_once_its_work_is_over() {
    with_settings(&[("HIP_CPU_SEED", "")], || {
        let stream = stream()?;
        let (mut first, mut buffer) = (stream.pinned::<u8>(5000)?, stream.zeros::<u8>(5000)?);
        let address = first.as_ptr();
        first.write()?.fill(9);
        dawdle(&stream)?;
        buffer.copy_from(&first)?;
        drop(first);
        let early = stream.pinned::<u8>(5000)?;
        assert!(buffer.to_vec()? == [9; 5000]);
        let again = [stream.pinned::<u8>(5000)?, stream.pinned(5000)?];
        assert!([&again[0], &again[1], &early].iter().any(|pinned| pinned.as_ptr() == address));
        assert!(*again[0].read()? == [0; 5000]);
        Ok(())
    });
}

#[test]
#[cfg_attr(not(hip_cpu), ignore = "needs hip-cpu's list of leaks")]
fn the_pinned_cache_is_bounded() {
    let stderr = with_settings(&[("HIP_CPU_LEAKS", "1")], || {
        let stream = stream()?;
        stream.device().set_cache_limit(4 * MIB);
        drop((0..9).map(|_| stream.pinned::<u8>(MIB)).collect::<Result<Vec<_>>>()?);
        // This waits for the freeing, and the stream that stays keeps the cache from being emptied.
        stream.device().set_cache_limit(64 * MIB);
        std::mem::forget(stream);
        Ok(())
    });
    assert_eq!(stderr.lines().filter(|line| line.contains("1048576 bytes")).count(), 4, "{stderr}");
}
