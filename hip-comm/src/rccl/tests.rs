//! How the library is driven, against a stand-in: groups, deadlines, aborts, and old releases.

use std::time::{Duration, Instant};

use hip_rt::{Buffer, Device, Result};

use super::fake::{self, Fault};
use crate::{Backend, Call, Cards, Communicator, Id, Op, Options};

const SHORT: Duration = Duration::from_millis(200);

fn options() -> Options {
    Options::new().backend(Backend::Rccl)
}

/// Its communicator 1 carries notes, and 2 data.
fn lone_rank() -> Result<(Communicator, Buffer<f32>)> {
    let stream = Device::new(0)?.stream()?;
    let ranks = Communicator::join(&stream, &Id::new()?, 0, 1, options())?;
    take_log();
    Ok((ranks, stream.zeros(3)?))
}

fn take_log() -> String {
    fake::with(|state| std::mem::take(&mut state.log)).join(" ")
}

/// A rank whose next sum has this fault, and soon misses its deadline.
fn faulty_rank(fault: Fault) -> Result<(Communicator, Buffer<f32>)> {
    let (mut ranks, mut array) = lone_rank()?;
    (0..6).try_for_each(|_| ranks.all_reduce_in_place(&mut array, Op::Sum))?;
    ranks.stream().synchronize()?;
    ranks.set_timeout(SHORT);
    fake::with(|state| state.fault = fault);
    take_log();
    Ok((ranks, array))
}

#[track_caller]
fn fails<T: std::fmt::Debug>(outcome: Result<T>, cause: &str) {
    let error = outcome.unwrap_err().to_string();
    assert!(error.contains(cause), "{error}");
}

#[test]
fn a_loop_stops_comparing_notes_and_an_idle_rank_meets_no_deadline() -> Result<()> {
    let _library = fake::install(22203);
    let (mut ranks, mut array) = lone_rank()?;
    (0..100).try_for_each(|_| ranks.all_reduce_in_place(&mut array, Op::Sum))?;
    assert_eq!(take_log().matches("note").count(), 5);
    ranks.stream().synchronize()?;
    ranks.set_timeout(SHORT);
    std::thread::sleep(2 * SHORT);
    ranks.set_timeout(100 * SHORT);
    ranks.all_reduce_in_place(&mut array, Op::Max)?;
    drop(ranks);
    assert_eq!(take_log(), "( note ) ( reduce 3 with 2 on card 0 ) destroy 2 destroy 1");
    Ok(())
}

#[test]
fn all_cards_are_one_group_each_on_its_device() -> Result<()> {
    let _library = fake::install(22203);
    let count = Device::count()?;
    let streams = (0..count).rev().map(|card| Device::new(card)?.stream());
    let streams = streams.collect::<Result<Vec<_>>>()?;
    let mut arrays: Vec<Buffer<u8>> =
        streams.iter().map(|to| to.zeros(5)).collect::<Result<_>>()?;
    let mut cards = Cards::new(&streams, options())?;
    cards.run(arrays.iter_mut().map(|array| Call::all_reduce_in_place(array, Op::Sum)))?;
    let calls = (1..=count).map(|comm| format!("reduce 5 with {comm} on card {} ", count - comm));
    assert_eq!(take_log(), format!("( {})", calls.collect::<String>()));
    Ok(())
}

#[test]
fn a_refused_call_ends_its_group_and_the_communicator() -> Result<()> {
    let _library = fake::install(22203);
    let (mut ranks, mut array) = faulty_rank(Fault::Refuses)?;
    fails(ranks.all_reduce_in_place(&mut array, Op::Sum), "ncclAllReduce");
    fails(ranks.barrier(), "the communicator has ended");
    drop(ranks);
    assert_eq!(take_log(), "( reduce 3 with 2 on card 0 ) ( abort 1 abort 2 )");
    Ok(())
}

#[test]
fn a_stuck_kernel_fails_the_wait_on_every_release() -> Result<()> {
    for version in [21104, 21803, 22707] {
        let _library = fake::install(version);
        let (mut ranks, mut array) = faulty_rank(Fault::BlocksTheStream)?;
        let start = Instant::now();
        let summed = ranks.all_reduce_in_place(&mut array, Op::Sum);
        fails(summed.and_then(|()| array.to_vec()), "a call of RCCL did not end within 200ms");
        assert!(start.elapsed() >= SHORT);
        drop(ranks);
        let log = take_log();
        assert!(log.matches("abort").count() == 2 && !log.contains("destroy"), "{log}");
    }
    Ok(())
}

#[test]
fn a_loop_behind_a_stuck_kernel_waits_outside_the_library() -> Result<()> {
    let _library = fake::install(22203);
    let (mut ranks, mut array) = faulty_rank(Fault::BlocksTheStream)?;
    let summed = (0..10_000).try_for_each(|_| ranks.all_reduce_in_place(&mut array, Op::Sum));
    fails(summed, "did not end within");
    assert!(take_log().matches("reduce").count() <= 64);
    Ok(())
}

#[test]
fn a_stuck_replay_fails_the_wait() -> Result<()> {
    let _library = fake::install(22203);
    let (mut ranks, mut array) = faulty_rank(Fault::BlocksTheStream)?;
    ranks.set_timeout(100 * SHORT);
    let graph = ranks.capture(|ranks| ranks.all_reduce_in_place(&mut array, Op::Sum))?;
    assert!(take_log().ends_with("( note ) ( reduce 3 with 3 on card 0 )"));
    fails(ranks.stream().clone().capture(|_| ranks.broadcast(&mut array, 0)), "comes from");
    ranks.set_timeout(SHORT);
    drop(ranks);
    graph.replay()?;
    fails(array.to_vec(), "did not end within");
    drop(graph);
    assert_eq!(take_log(), "destroy 2 destroy 1 ( abort 3 )");
    Ok(())
}

#[test]
fn nothing_is_freed_under_a_blocked_caller() -> Result<()> {
    // The second release frees at once, so its abort has to wait.
    for (version, order) in [(22203, "( abort 1 abort 2 returns ) )"), (21803, "returns ) abort")] {
        let _library = fake::install(version);
        let (mut ranks, mut array) = faulty_rank(Fault::BlocksTheHost)?;
        fails(ranks.all_reduce_in_place(&mut array, Op::Sum), "did not end within");
        drop(ranks);
        let log = take_log();
        assert!(log.starts_with(&format!("( reduce 3 with 2 on card 0 {order}")), "{log}");
    }
    Ok(())
}

#[test]
fn a_library_that_ignores_an_abort_ends_the_process() -> Result<()> {
    if std::env::var_os("TEST_CHILD").is_some() {
        let _library = fake::install(22203);
        let (mut ranks, mut array) = faulty_rank(Fault::NeverReturns)?;
        return ranks.all_reduce_in_place(&mut array, Op::Sum);
    }
    let mut child = std::process::Command::new(std::env::current_exe().unwrap());
    let output = child.args(["ignores_an_abort", "--nocapture"]).env("TEST_CHILD", "1").output();
    let output = output.unwrap();
    let said = String::from_utf8_lossy(&output.stderr);
    assert!(!output.status.success() && said.contains("the library does not stop"), "{said}");
    assert!(said.contains("did not end within 200ms"), "{said}");
    Ok(())
}

#[test]
fn an_error_in_the_background_needs_no_deadline() -> Result<()> {
    let _library = fake::install(22203);
    let (mut ranks, mut array) = faulty_rank(Fault::BlocksTheStream)?;
    ranks.set_timeout(Duration::MAX);
    ranks.all_reduce_in_place(&mut array, Op::Sum)?;
    fake::with(|state| state.background_status = 6);
    fails(array.to_vec(), "the connection to a peer is lost");
    Ok(())
}

#[test]
fn a_start_that_ends_too_late_is_aborted() -> Result<()> {
    let _library = fake::install(22203);
    let stream = Device::new(0)?.stream()?;
    let joined = Communicator::join(&stream, &Id::new()?, 0, 2, options().timeout(SHORT));
    fails(joined, "the start of RCCL did not end within 200ms");
    let start = Instant::now();
    while !fake::with(|state| state.log == ["abort 1"]) {
        assert!(start.elapsed() < 100 * SHORT);
        std::thread::sleep(SHORT / 10);
    }
    stream.synchronize()
}

#[test]
fn an_old_release_refuses_a_capture_and_goes_on() -> Result<()> {
    let _library = fake::install(21104);
    let (mut ranks, _) = lone_rank()?;
    fails(ranks.capture(|_| Ok(())), "RCCL 2.11.4 cannot be captured");
    ranks.barrier()
}
