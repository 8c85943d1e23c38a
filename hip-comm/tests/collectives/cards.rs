//! Several ranks in one thread.

use hip_comm::{Backend, Call, Cards, Message, Op, Options};
use hip_rt::{Device, DeviceSlice, Result, Stream};

use crate::cases::Ranks;
use crate::fails;

fn cards(count: usize, backend: Backend) -> Result<Cards> {
    let streams = (0..count).map(|rank| Device::new(rank % Device::count()?)?.stream());
    Cards::new(&streams.collect::<Result<Vec<_>>>()?, Options::new().backend(backend))
}

fn check_all(mut cards: Cards) -> Result<()> {
    let own: Vec<_> = cards.streams().iter().cloned().enumerate().collect();
    Ranks { size: own.len(), own, run: &mut |calls| cards.run(calls) }.check_all()
}

#[test]
fn through_the_host() -> Result<()> {
    (1..=4).try_for_each(|count| check_all(cards(count, Backend::Host)?))
}

#[test]
#[cfg_attr(platform = "cpu", ignore = "needs a GPU")]
fn on_rccl() -> Result<()> {
    let count = Device::count()?;
    fails(cards(count + 1, Backend::Rccl), "two ranks have card 0");
    check_all(cards(count.min(4), Backend::Rccl)?)
}

#[test]
#[cfg(platform = "cpu")]
fn cpu_has_no_rccl() {
    fails(cards(1, Backend::Rccl), "the `cpu` platform has no RCCL");
    fails(hip_comm::Id::new(), "the `cpu` platform has no RCCL");
}

fn sum(array: &mut DeviceSlice<i32>) -> Call<'_> {
    Call::all_reduce_in_place(array, Op::Sum)
}

#[test]
fn wrong_calls_are_refused_and_change_nothing() -> Result<()> {
    fails(cards(0, Backend::Host), "at least one stream");
    let mut cards = cards(2, Backend::Host)?;
    let [first, second]: [Stream; 2] = cards.streams().to_vec().try_into().unwrap();
    let (mut a, mut b) = (first.upload(&[1, 2])?, second.upload(&[10, 20])?);
    let (mut long, mut floats) = (second.upload(&[7; 3])?, second.upload(&[1.0f32; 2])?);

    fails(cards.run([sum(&mut a)]), "2 ranks need 2 calls, not 1");
    fails(
        cards.run([sum(&mut a), sum(&mut long)]),
        "rank 0 calls all_reduce of 2 i32 with Sum, but rank 1 calls all_reduce of 3 i32 with Sum",
    );
    let calls = [
        Call::all_reduce_in_place(&mut a, Op::Max),
        Call::all_reduce_in_place(&mut floats, Op::Max),
    ];
    fails(cards.run(calls), "2 f32 with Max");
    fails(cards.run([Call::broadcast(&mut a, 0), Call::broadcast(&mut b, 1)]), "root 1");
    fails(cards.run([Call::broadcast(&mut b, 0), Call::broadcast(&mut a, 0)]), "belongs to");
    let calls = [Message::send(&a, 1), Message::receive(&mut long, 0)];
    fails(cards.run(calls.map(|one| Call::exchange([one]))), "[3 x 4 bytes] from rank 0");
    fails(cards.run([Call::exchange([Message::send(&a, 1)]), Call::exchange([])]), "disagree");
    fails(cards.run([Call::exchange([]), Call::broadcast(&mut b, 1)]), "disagree");
    let both = |_: &Stream| cards.run([Call::broadcast(&mut a, 0), Call::broadcast(&mut b, 0)]);
    fails(first.capture(both), "a graph cannot hold");

    assert_eq!([a.to_vec()?, b.to_vec()?, long.to_vec()?], [&[1, 2][..], &[10, 20], &[7; 3]]);
    cards.run([Call::broadcast(&mut a, 1), Call::broadcast(&mut b, 1)])?;
    assert_eq!(a.to_vec()?, [10, 20]);
    Ok(())
}
