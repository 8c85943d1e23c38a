//! What each process does in the tests in which a rank misbehaves. The last rank is that one.

use std::time::{Duration, Instant};

use hip_comm::{Backend, Communicator, Op};
use hip_rt::{DeviceSlice, Result};

use crate::fails;
use crate::launch::Process;

const DEADLINE: Duration = Duration::from_secs(1);

/// Checks that `work` ends in one of the errors for a lost peer, and soon.
#[track_caller]
fn gives_up<T: std::fmt::Debug>(work: impl FnOnce() -> Result<T>) {
    let start = Instant::now();
    let error = work().unwrap_err().to_string();
    println!("after {:.2?}: {error}", start.elapsed());
    let causes = ["did not end within 1s", "connection to a peer", "ranks disagree", "failed with"];
    assert!(causes.iter().any(|cause| error.contains(cause)), "{error}");
    assert!(start.elapsed() < 15 * DEADLINE, "{:?}", start.elapsed());
}

fn is_last(ranks: &Communicator) -> bool {
    ranks.rank() + 1 == ranks.size()
}

/// Sums until the call is predicted, and then shortens the deadline.
fn settle_into_a_loop(
    process: &Process,
    ranks: &mut Communicator,
    array: &mut DeviceSlice<i32>,
) -> Result<()> {
    (0..8).try_for_each(|_| ranks.all_reduce_in_place(array, Op::Max))?;
    ranks.stream().synchronize()?;
    process.meet()?;
    ranks.set_timeout(DEADLINE);
    Ok(())
}

pub fn ranks_that_disagree(process: &Process) -> Result<()> {
    type Wrong = fn(&mut Communicator, &mut DeviceSlice<i32>) -> Result<()>;
    let cases: [(Wrong, &str); 4] = [
        (
            |ranks, array| {
                let len = if is_last(ranks) { array.len() } else { 10 };
                ranks.all_reduce_in_place(&mut *array.slice_mut(..len)?, Op::Sum)
            },
            "all_reduce of 100000 i32 with Sum",
        ),
        (
            |ranks, array| match is_last(ranks) {
                true => ranks.all_reduce_in_place(&mut *array.cast_mut::<f32>()?, Op::Sum),
                false => ranks.all_reduce_in_place(array, Op::Sum),
            },
            "100000 f32",
        ),
        // An empty call is compared too.
        (
            |ranks, array| {
                let len = usize::from(is_last(ranks));
                ranks.broadcast(&mut *array.slice_mut(..len)?, 0)
            },
            "broadcast of 0 x 4 bytes, root 0",
        ),
        (
            |ranks, array| match ranks.rank() {
                0 => ranks.exchange((1..ranks.size()).map(|to| hip_comm::Message::send(array, to))),
                _ => ranks.receive(&mut *array.slice_mut(..10)?, 0),
            },
            "[100000 x 4 bytes] from rank 0",
        ),
    ];
    for (call, cause) in cases {
        let mut ranks = process.connect()?;
        let before = vec![process.rank as i32 + 1; 100_000];
        let mut array = ranks.stream().upload(&before)?;
        fails(call(&mut ranks, &mut array), cause);
        fails(ranks.barrier(), "the communicator has ended: the ranks disagree");
        process.meet()?;
        assert!(array.to_vec()? == before);
    }
    Ok(())
}

pub fn ranks_that_choose_other_back_ends(process: &Process) -> Result<()> {
    let options = process.options().backend([Backend::Host, Backend::Rccl][process.rank]);
    let outcome = process.connect_with(&process.stream()?, process.meet()?, options);
    let unable = process.rank == 1 && hip_rt::PLATFORM == "cpu";
    fails(outcome, if unable { "has no RCCL" } else { "a start on the back end Rccl" });
    Ok(())
}

/// The others go ahead with the predicted call, and must get no result from it.
pub fn a_rank_that_leaves_a_loop(process: &Process) -> Result<()> {
    let mut ranks = process.connect()?;
    let mut array = ranks.stream().zeros(100_000)?;
    settle_into_a_loop(process, &mut ranks, &mut array.slice_mut(..10)?)?;
    let len = if is_last(&ranks) { array.len() } else { 10 };
    gives_up(|| {
        ranks.all_reduce_in_place(&mut *array.slice_mut(..len)?, Op::Max)?;
        array.get(0)
    });
    Ok(())
}

pub fn a_missing_rank(process: &Process) -> Result<()> {
    let (stream, id) = (process.stream()?, process.meet()?);
    if process.rank == 0 {
        gives_up(|| process.connect_with(&stream, id, process.options().timeout(DEADLINE)));
        assert_eq!(stream.upload(&[1])?.to_vec()?, [1]);
    }
    Ok(())
}

/// It lives, but never makes the call: first a message to it, and then a long loop.
pub fn a_silent_rank(process: &Process) -> Result<()> {
    let (mut first, mut second) = (process.connect()?, process.connect()?);
    let (message, mut array) = (first.stream().zeros::<u8>(1)?, second.stream().zeros(10)?);
    settle_into_a_loop(process, &mut second, &mut array)?;
    if !is_last(&first) {
        first.set_timeout(DEADLINE);
        gives_up(|| first.send(&message, process.size - 1));
        // So many calls would fill the library's queues.
        gives_up(|| (0..100_000).try_for_each(|_| second.all_reduce_in_place(&mut array, Op::Max)));
    }
    process.meet().map(drop)
}

pub fn a_killed_rank(process: &Process) -> Result<()> {
    let mut ranks = process.connect()?;
    let mut array = ranks.stream().zeros(1000)?;
    settle_into_a_loop(process, &mut ranks, &mut array)?;
    if is_last(&ranks) {
        process.die();
    }
    gives_up(|| {
        ranks.all_reduce_in_place(&mut array, Op::Max)?;
        array.to_vec()
    });
    assert!(ranks.barrier().is_err());
    // The card still works.
    assert_eq!(process.stream()?.upload(&[1])?.to_vec()?, [1]);
    Ok(())
}

pub fn a_rank_that_replays_another_graph(process: &Process) -> Result<()> {
    let mut ranks = process.connect()?;
    let mut array = ranks.stream().zeros::<i32>(100_000)?;
    let mut capture = |len| {
        ranks.capture(|ranks| ranks.all_reduce_in_place(&mut *array.slice_mut(..len)?, Op::Sum))
    };
    let graphs = [capture(10)?, capture(100_000)?];
    ranks.barrier()?;
    ranks.set_timeout(DEADLINE);
    gives_up(|| {
        graphs[process.rank].replay()?;
        ranks.stream().synchronize()
    });
    Ok(())
}
