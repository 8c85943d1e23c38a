use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Barrier;
use std::thread;

use hip_conformance::runtime::{dawdle, kernels, mix_slices, stream};
use hip_rt::{Cause, Launch, Result, Status, sys};

use crate::with_settings;

#[test]
fn both_sides_follow_earlier_work_and_precede_later_work() -> Result<()> {
    let stream = stream()?;
    let (mut source, mut copy) = (stream.zeros::<u32>(2)?, stream.zeros::<u32>(2)?);
    dawdle(&stream)?;
    source.fill(1)?;
    let (_, seen) = stream.overlap(|_| Ok(()), |_| source.to_vec())?;
    assert_eq!(seen, [1, 1]);
    stream.overlap(|_| Ok(()), |side| dawdle(side).and_then(|()| copy.copy_from(&source)))?;
    assert_eq!(copy.to_vec()?, [1, 1]);
    Ok(())
}

#[test]
fn the_join_happens_after_an_error_and_after_a_panic() -> Result<()> {
    let stream = stream()?;
    let mut buffer = stream.zeros::<u32>(1)?;
    for round in 1..=2 {
        let second = |side: &_| -> Result<()> {
            dawdle(side)?;
            buffer.fill(round)?;
            if round == 1 {
                Err(Cause::TooLarge.into())
            } else {
                panic::resume_unwind(Box::new(()))
            }
        };
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| stream.overlap(|_| Ok(()), second)));
        assert!(!matches!(outcome, Ok(Ok(_))));
        assert_eq!(buffer.to_vec()?, [round]);
    }
    Ok(())
}

#[test]
fn sides_that_share_a_buffer_past_the_borrow_checker_are_ordered() -> Result<()> {
    let stream = stream()?;
    let buffer = RefCell::new(stream.zeros::<u32>(2)?);
    let slow_fill = |value| dawdle(&stream).and_then(|()| buffer.borrow_mut().fill(value));
    let read = || buffer.borrow().to_vec();
    assert_eq!(stream.overlap(|_| slow_fill(1), |_| read())?.1, [1, 1]);

    // The inner second side forked before the conflict was found.
    let inner = |_: &_| stream.overlap(|_| read().map(drop), |_| read());
    assert_eq!(stream.overlap(|_| slow_fill(2), inner)?.1.1, [2, 2]);
    let inner = |_: &_| stream.overlap(|_| Ok(()), |_| read());
    assert_eq!(stream.overlap(|_| slow_fill(3), inner)?.1.1, [3, 3]);
    Ok(())
}

#[test]
fn a_first_side_too_long_to_track_is_still_ordered() -> Result<()> {
    let stream = stream()?;
    let buffer = RefCell::new(stream.zeros::<u8>(1100)?);
    let first = |side: &_| {
        (0..1099).try_for_each(|i| buffer.borrow_mut().slice_mut(i..=i)?.fill(1))?;
        dawdle(side)?;
        buffer.borrow_mut().slice_mut(1099..)?.fill(1)
    };
    assert_eq!(stream.overlap(first, |_| buffer.borrow().slice(1099..)?.to_vec())?.1, [1]);
    Ok(())
}

#[test]
fn a_host_buffer_waits_for_both_sides() -> Result<()> {
    let stream = stream()?;
    let mut pinned = stream.pinned::<u8>(2)?;
    let (mut left, mut right) = pinned.split_at_mut(1)?;
    stream.overlap(|side| dawdle(side).and_then(|()| left.fill(1)), |_| right.fill(2))?;
    assert_eq!(*pinned.read()?, [1, 2]);
    Ok(())
}

#[test]
fn another_thread_sees_one_ordered_stream() -> Result<()> {
    let stream = stream()?;
    let elsewhere = |work: &(dyn Fn() -> Result<_> + Sync)| {
        thread::scope(|scope| scope.spawn(work).join().unwrap())
    };
    let (early, ()) = stream.overlap(
        |_| elsewhere(&|| dawdle(&stream).and_then(|()| stream.record().map(Some))),
        |_| elsewhere(&|| stream.synchronize().map(|()| None)).map(drop),
    )?;
    assert!(early.unwrap().is_done()?);
    Ok(())
}

#[test]
#[cfg_attr(not(hip_cpu), ignore = "a GPU does not promise to run two kernels at once")]
fn the_second_side_runs_while_the_first_is_stuck() {
    with_settings(&[("HIP_CPU_SEED", "")], || {
        let stream = stream()?;
        let (mut gate, mut buffer) = (stream.pinned::<u32>(1)?, stream.zeros::<u32>(6)?);
        let mut matrix = buffer.matrix_mut(3, 2)?;
        let (mut left, mut right) = matrix.split_cols_mut(1)?;
        let (mut opened, flag) = (stream.zeros::<u32>(1)?, gate.as_mut_ptr());
        stream.overlap(
            |side| {
                left.fill(1)?;
                // SAFETY: the gate outlives the kernel, which reads it as volatile.
                unsafe { kernels::wait_at_gate(side, Launch::new(1, 1), flag, &mut opened) }
            },
            |side| {
                right.fill(2)?;
                side.synchronize()?;
                // SAFETY: as above.
                unsafe { flag.write_volatile(1) };
                Ok(())
            },
        )?;
        assert_eq!((opened.to_vec()?, buffer.to_vec()?), (vec![1], vec![1, 2, 1, 2, 1, 2]));
        Ok(())
    });
}

#[test]
fn the_spare_end_of_a_reused_block_moves_with_it() {
    with_settings(&[("HIP_CPU_SEED", "1")], || {
        let (a, b) = (stream()?, stream()?);
        let large = RefCell::new(a.zeros::<u8>(1100)?);
        let first =
            |side: &_| dawdle(side).and_then(|()| large.borrow_mut().slice_mut(1000..)?.fill(9));
        let ((), zeros) = a.overlap(first, |side| {
            large.replace(side.zeros(0)?);
            side.zeros::<u8>(1000)?.move_to(&b)?;
            let zeros = b.zeros::<u8>(1100)?;
            b.synchronize().map(|()| zeros)
        })?;
        a.synchronize()?;
        assert_eq!(zeros.to_vec()?, [0; 1100]);
        Ok(())
    });
}

#[test]
fn any_number_of_sides_follow_earlier_work_and_each_other_where_they_meet() {
    with_settings(&[("HIP_CPU_SEED", "1")], || {
        let stream = stream()?;
        let (mut source, mut copies) = (stream.zeros::<u32>(1)?, stream.zeros::<u32>(20)?);
        let mut total = stream.zeros::<u32>(1)?;
        dawdle(&stream)?;
        source.fill(5)?;
        stream.overlap_each(copies.chunks_mut(1)?.zip(0..), |(mut copy, side)| {
            copy.copy_from(&source)?;
            if side % 3 == 0 { mix_slices(&mut total, &copy, side) } else { Ok(()) }
        })?;
        let expected = (0..20).step_by(3).fold(0, |total, side| 3 * total + 5 + side);
        assert_eq!((copies.to_vec()?, total.get(0)?), (vec![5; 20], expected));
        assert_eq!(stream.overlap_each(0..0, Ok)?, []);
        Ok(())
    });
}

#[test]
fn work_that_another_thread_is_still_queueing_is_joined() {
    with_settings(&[("HIP_CPU_SEED", "1")], || {
        let stream = &stream()?;
        let (mut buffer, steps) = (stream.zeros::<u8>(8)?, &Barrier::new(2));
        thread::scope(|scope| {
            let late = || {
                stream.submit(&mut buffer, |submission, bytes| {
                    steps.wait();
                    steps.wait();
                    // SAFETY: the buffer has eight bytes, and is submitted for writing.
                    let set = unsafe { sys::hipMemsetAsync(bytes.cast(), 7, 8, submission.raw()) };
                    Status(set).check("hipMemsetAsync")
                })
            };
            let second = |_: &_| Ok((scope.spawn(late), steps.wait()).0);
            let ((), other) = stream.overlap(|_| Ok(()), second)?;
            steps.wait();
            other.join().unwrap()
        })?;
        assert_eq!(buffer.to_vec()?, [7; 8]);
        Ok(())
    });
}
