use std::panic::{self, AssertUnwindSafe};
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::Duration;

use hip_conformance::runtime::{dawdle, mix_slices, stream};
use hip_rt::Result;

use crate::refused;

#[test]
fn captured_work_runs_once_for_each_replay() -> Result<()> {
    let stream = stream()?;
    let (mut total, step) = (stream.zeros::<u32>(2)?, stream.upload(&[1, 2])?);
    let graph = stream.capture(|_| mix_slices(&mut total, &step, 0))?;
    assert_eq!(total.to_vec()?, [0, 0]);
    graph.replay()?;
    graph.replay()?;
    assert_eq!(total.to_vec()?, [4, 8]);
    stream.capture(|_| Ok(()))?.replay()
}

#[test]
fn a_graph_keeps_its_buffers_alive_and_on_its_stream() -> Result<()> {
    let (stream, other) = (stream()?, stream()?);
    let (mut total, step) = (stream.zeros::<u32>(2)?, stream.upload(&[1, 2])?);
    let graph =
        stream.capture(|side| dawdle(side).and_then(|()| mix_slices(&mut total, &step, 0)))?;
    drop(step);
    let _would_reuse_it = stream.upload(&[9u32, 9])?;
    refused(total.move_to(&other), &["a graph holds"]);
    graph.replay()?;
    let end = stream.record()?;
    drop(graph);
    assert!(end.is_done()?, "a graph is not destroyed while it runs");
    total.move_to(&other)?;
    assert_eq!(total.to_vec()?, [1, 2]);
    Ok(())
}

#[test]
fn a_buffer_made_in_a_capture_can_be_read_before_a_replay() -> Result<()> {
    let (stream, mut made) = (stream()?, None);
    drop(stream.upload(&[9u32; 5])?);
    let graph = stream.capture(|side| made.insert(side.zeros::<u32>(5)?).fill(0x0102))?;
    let made = made.unwrap();
    assert_eq!(made.to_vec()?, [0; 5]);
    graph.replay()?;
    assert_eq!(made.to_vec()?, [0x0102; 5]);
    Ok(())
}

#[test]
fn a_replay_respects_the_hosts_guards_and_moves_the_fences() -> Result<()> {
    let stream = stream()?;
    let (mut input, mut output) = (stream.pinned::<u64>(2)?, stream.pinned::<u64>(2)?);
    let mut buffer = stream.zeros::<u64>(2)?;
    let graph = stream.capture(|side| {
        side.overlap(dawdle, |_| buffer.copy_from(&input))?;
        buffer.slice_mut(1..)?.fill(0x0102)?;
        output.copy_from(&buffer)
    })?;
    for round in 1..3 {
        input.write()?.fill(round);
        let _reading_an_input = input.read()?;
        graph.replay()?;
        let result = output.read()?;
        assert_eq!(*result, [round, 0x0102]);
        refused(graph.replay(), &["the host holds"]);
    }
    let _writing = input.write()?;
    refused(graph.replay(), &["the host holds"]);
    Ok(())
}

#[test]
fn what_needs_the_host_is_refused_and_the_capture_goes_on() -> Result<()> {
    let (stream, other) = (stream()?, stream()?);
    let (mut buffer, pinned) = (stream.zeros::<u32>(1)?, stream.pinned::<u32>(1)?);
    let earlier = stream.capture(|_| Ok(()))?;
    let graph = stream.capture(|side| {
        let capturing = &["capturing a graph"];
        refused(buffer.to_vec(), capturing);
        refused(side.upload(&[1]), capturing);
        refused(side.synchronize(), capturing);
        refused(side.record(), capturing);
        refused(side.wait(&other.record()?), capturing);
        refused(pinned.read(), capturing);
        refused(buffer.move_to(&other), capturing);
        refused(earlier.replay(), capturing);
        refused(side.capture(|_| Ok(())), capturing);
        refused(pollster::block_on(side.done()), capturing);
        refused(thread::scope(|s| s.spawn(|| buffer.fill(2)).join().unwrap()), &["another thread"]);

        assert_eq!(other.upload(&[3])?.to_vec()?, [3]);
        drop(earlier);
        side.device().synchronize()?;
        side.device().empty_cache();
        buffer.fill(1)
    })?;
    graph.replay()?;
    assert_eq!(buffer.to_vec()?, [1]);

    Ok(())
}

#[test]
fn a_panic_ends_the_capture_and_discards_its_work() -> Result<()> {
    let (stream, other) = (stream()?, stream()?);
    let mut buffer = stream.zeros::<u32>(1)?;
    let capture = |side: &hip_rt::Stream| {
        side.overlap(|_| buffer.fill(1), |_| -> Result<()> { panic::resume_unwind(Box::new(())) })?;
        Ok(())
    };
    assert!(panic::catch_unwind(AssertUnwindSafe(|| stream.capture(capture))).is_err());
    buffer.move_to(&other)?;
    assert_eq!((buffer.to_vec()?, stream.upload(&[2])?.to_vec()?), (vec![0], vec![2]));
    Ok(())
}

#[test]
fn a_block_of_any_memory_is_filled_whole_in_a_graph() -> Result<()> {
    let stream = stream()?;
    let mut device = stream.zeros::<u8>(8)?;
    let (mut pinned, mut managed) = (stream.pinned::<u8>(8)?, stream.managed::<u8>(8)?);
    for memory in [&mut *device, &mut pinned, &mut managed] {
        let mut fill = || memory.slice_mut(1..)?.pitched_mut(3, 1, 3)?.fill(7);
        stream.capture(|_| fill())?.replay()?;
        memory.matrix_mut(2, 4)?.block_mut(.., 2..3)?.copy_from_host(&[1, 2])?;
        assert_eq!(memory.to_vec()?, [0, 7, 1, 0, 7, 0, 2, 7]);
    }
    Ok(())
}

#[test]
fn a_replay_stays_out_of_the_middle_of_a_fill() -> Result<()> {
    let stream = stream()?;
    let (mut numbers, nine) = (stream.zeros::<f64>(1 << 16)?, stream.upload(&[9.0])?);
    let graph = stream.capture(|_| numbers.slice_mut(..1)?.copy_from(&nine))?;
    let stop = AtomicBool::new(false);
    let spread = thread::scope(|scope| -> Result<usize> {
        scope.spawn(|| {
            while !stop.load(Ordering::Relaxed) {
                (0..20).try_for_each(|_| graph.replay()).and(stream.synchronize()).unwrap();
            }
        });
        let mut round = |_| -> Result<usize> {
            numbers.fill(1.0)?;
            Ok(numbers.slice(1..)?.to_vec()?.iter().filter(|&&number| number != 1.0).count())
        };
        let spread = (0..100).map(&mut round).sum();
        stop.store(true, Ordering::Relaxed);
        spread
    })?;
    assert_eq!(spread, 0);
    Ok(())
}

#[test]
fn a_replay_waits_for_a_submission_that_holds_its_buffer() -> Result<()> {
    let stream = stream()?;
    let (mut keys, mut other) = (stream.zeros::<u32>(1)?, stream.zeros::<u32>(1)?);
    let (graph, unrelated) =
        (stream.capture(|_| keys.fill(9))?, stream.capture(|_| other.fill(9))?);
    thread::scope(|scope| {
        let replay = stream.submit(&keys, |_, _| -> Result<_> {
            refused(graph.replay(), &["a `submit`"]);
            unrelated.replay()?;
            let replay = scope.spawn(|| graph.replay());
            thread::sleep(Duration::from_millis(50));
            assert_eq!(keys.get(0)?, 0);
            Ok(replay)
        })?;
        replay.join().unwrap()
    })?;
    assert_eq!((keys.get(0)?, other.get(0)?), (9, 9));
    Ok(())
}
