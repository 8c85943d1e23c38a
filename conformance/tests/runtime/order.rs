use std::time::{Duration, Instant};
use std::{ptr, thread};

use hip_conformance::runtime::{dawdle, kernels, mix_slices, stream};
use hip_rt::{Arg, Buffer, Device, Priority, Result, Status, Stream, sys};

use crate::{refused, with_settings};

#[test]
fn another_stream_needs_a_move_and_then_sees_the_earlier_work() -> Result<()> {
    let (a, b) = (stream()?, stream()?);
    let (mut moved, mut copy) = (a.zeros::<u32>(4)?, b.zeros::<u32>(4)?);
    dawdle(&a)?;
    moved.fill(1)?;
    refused(mix_slices(&mut copy, &moved, 0), &["mix", "another stream"]);
    moved.move_to(&b)?;
    copy.copy_from(&moved)?;
    assert_eq!(copy.to_vec()?, [1; 4]);
    Ok(())
}

#[test]
fn a_dropped_buffer_is_not_reused_under_its_last_stream() -> Result<()> {
    let (a, b) = (stream()?, stream()?);
    let (mut ones, mut total) = (a.upload(&[1u32; 777])?, b.zeros::<u32>(777)?);
    ones.move_to(&b)?;
    dawdle(&b)?;
    mix_slices(&mut total, &ones, 0)?;
    drop(ones);
    a.upload(&[9u32; 777])?;
    assert_eq!(total.to_vec()?, [1; 777]);
    Ok(())
}

#[test]
fn a_dropped_stream_finishes_before_its_blocks_serve_others() {
    with_settings(&[], || {
        let (a, b) = (stream()?, stream()?);
        let mut early = a.zeros::<u32>(777)?;
        let address = early.as_ptr();
        dawdle(&a)?;
        early.fill(9)?;
        drop((early, a));
        let late = b.upload(&[1u32; 777])?;
        dawdle(&b)?;
        // SAFETY: it has no preconditions, and also waits for streams that are gone.
        Status(unsafe { sys::hipDeviceSynchronize() }).check("hipDeviceSynchronize")?;
        assert_eq!((late.as_ptr(), late.to_vec()?), (address, vec![1; 777]));
        Ok(())
    });
}

#[test]
fn a_copy_from_another_stream_is_ordered_on_both() -> Result<()> {
    let (a, b) = (stream()?, stream()?);
    let (mut source, mut target) = (a.zeros::<u32>(4)?, b.zeros::<u32>(4)?);
    dawdle(&a)?;
    source.fill(1)?;
    target.copy_from_peer(&source)?;
    assert_eq!(target.to_vec()?, [1; 4]);

    source.fill(2)?;
    dawdle(&b)?;
    target.copy_from_peer(&source)?;
    source.copy_from_host(&[3; 4])?;
    assert_eq!(target.to_vec()?, [2; 4]);
    Ok(())
}

#[test]
fn every_way_of_waiting_waits() -> Result<()> {
    let (stream, other) = (stream()?, stream()?);
    let ways: [&dyn Fn() -> Result<()>; 7] = [
        &|| stream.synchronize(),
        &|| stream.device().synchronize(),
        &|| stream.record()?.synchronize(),
        &|| stream.mark()?.synchronize(),
        &|| pollster::block_on(stream.done()),
        &|| other.wait(&stream.mark()?).and_then(|()| other.synchronize()),
        &|| {
            while !stream.is_idle()? {
                thread::yield_now();
            }
            Ok(())
        },
    ];
    // Read past the fence, which would do the waiting.
    let mut flag = stream.pinned::<u8>(1)?;
    for (round, wait) in (1..).zip(ways) {
        dawdle(&stream)?;
        flag.fill(round)?;
        wait()?;
        // SAFETY: pinned memory has one address on both sides, and the fill is over.
        assert_eq!(unsafe { flag.as_ptr().read_volatile() }, round);
    }
    Ok(())
}

#[test]
fn futures_outlive_their_stream_and_can_be_dropped() -> Result<()> {
    let stream = stream()?;
    dawdle(&stream)?;
    drop(stream.done());
    let (end, futures) = (stream.record()?, [stream.done(), stream.done()]);
    drop(stream);
    thread::spawn(|| futures.into_iter().rev().try_for_each(pollster::block_on)).join().unwrap()?;
    assert!(end.is_done()?);
    Ok(())
}

#[test]
fn events_time_the_work_between_them() -> Result<()> {
    let (stream, clock) = (stream()?, Instant::now());
    let start = stream.record()?;
    let inner = stream.time(|| dawdle(&stream))?;
    let end = stream.record()?;
    let outer = end.since(&start)?;
    assert!(Duration::ZERO < inner && inner <= outer && outer <= 2 * clock.elapsed());
    assert_eq!(start.since(&end)?, Duration::ZERO);

    let other = self::stream()?;
    dawdle(&other)?;
    let pending = other.record()?;
    assert_eq!(start.since(&pending)?, Duration::ZERO);
    dawdle(&other)?;
    assert!(other.record()?.since(&pending)? > Duration::ZERO);
    Ok(())
}

#[test]
fn priorities_reach_the_runtime() -> Result<()> {
    let (device, mut low, mut high) = (Device::new(0)?, 0, 0);
    // SAFETY: both are writable.
    Status(unsafe { sys::hipDeviceGetStreamPriorityRange(&mut low, &mut high) }).check("range")?;
    for (priority, expected) in
        [(Priority::Low, low), (Priority::Normal, 0), (Priority::High, high)]
    {
        let (stream, mut number) = (device.stream_with_priority(priority)?, 99);
        // SAFETY: the stream is alive, and `number` is writable.
        Status(unsafe { sys::hipStreamGetPriority(stream.as_raw(), &mut number) }).check("get")?;
        assert_eq!(number, expected);
    }
    Ok(())
}

#[test]
fn a_variable_has_one_buffer_and_its_writes_are_ordered() -> Result<()> {
    hand_over_a_variable(stream()?, stream()?)
}

/// Writes a variable on `a`, where `b` cannot have it meanwhile, and reads it on `b`.
fn hand_over_a_variable(a: Stream, b: Stream) -> Result<()> {
    let mut first = kernels::ledger.on(&a)?;
    refused(kernels::ledger.on(&b), &["already holds"]);
    dawdle(&a)?;
    first.fill(4)?;
    drop(first);
    assert_eq!(kernels::ledger.on(&b)?.to_vec()?, [4; 8]);
    Ok(())
}

#[test]
fn borrowed_memory_and_streams_are_finished_and_left_to_their_owner() -> Result<()> {
    let (device, mut raw) = (Device::new(0)?, ptr::null_mut());
    let mut owner = device.stream()?.upload(&[0u32; 4])?;
    // SAFETY: the stream and the memory outlive their borrowers, and are unused meanwhile.
    unsafe {
        Status(sys::hipStreamCreateWithFlags(&mut raw, sys::hipStreamNonBlocking))
            .check("create")?;
        let stream = Stream::from_raw(device, raw)?;
        let mut borrowed = Buffer::from_raw(&stream, owner.as_mut_ptr(), 4)?;
        dawdle(&stream)?;
        borrowed.fill(3)?;
        drop(borrowed);
        assert_eq!(owner.to_vec()?, [3; 4]);
        assert_eq!(stream.as_raw(), raw);
        drop(stream);
        Status(sys::hipStreamDestroy(raw)).check("destroy")
    }
}

#[test]
fn raw_work_moves_the_fence_even_if_it_panics() -> Result<()> {
    let stream = stream()?;
    let mut pinned = stream.pinned::<u8>(2)?;
    let address = pinned.as_mut_ptr().cast();
    dawdle(&stream)?;
    let panicked = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
        stream.with_raw(&[Arg::output(&mut pinned)], |raw| {
            // SAFETY: the buffer has two bytes, and is named as an output.
            let _ = unsafe { sys::hipMemsetAsync(address, 6, 2, raw) };
            std::panic::resume_unwind(Box::new(()))
        })
    }));
    assert!(panicked.is_err());
    assert_eq!(*pinned.read()?, [6, 6]);
    Ok(())
}

/// ROCm reads an event's stream when the event is waited for, and hip-cpu checks that it lives.
#[test]
fn nothing_waits_on_an_event_whose_stream_is_gone() -> Result<()> {
    let lasting = stream()?;
    let event = stream()?.record()?;
    event.synchronize()?;
    lasting.wait(&event)?;

    // A move leaves the fence on the old stream.
    let streams = [stream()?, stream()?, stream()?, stream()?];
    let mut pinned = lasting.pinned::<u8>(1)?;
    for next in streams {
        pinned.fill(0)?;
        pinned.move_to(&next)?;
        drop(next);
        assert_eq!(*pinned.read()?, [0]);
        pinned.stream().clone().zeros::<u8>(1)?.upload_with(|_, _| Ok(()))?;
    }
    Ok(())
}

#[test]
fn a_stream_takes_calls_from_inside_its_raw_work() -> Result<()> {
    let stream = stream()?;
    let graph = stream.capture(dawdle)?;
    graph.replay()?;
    let replayed = stream.record()?;
    stream.with_raw(&[], |raw| {
        drop(graph);
        assert!(replayed.is_done().unwrap(), "a graph waits for its replay, here too");
        assert_eq!(stream.as_raw(), raw);
        assert_eq!(stream.zeros::<u8>(1)?.to_vec()?, [0]);
        stream.synchronize()
    })??;
    stream.synchronize()
}
