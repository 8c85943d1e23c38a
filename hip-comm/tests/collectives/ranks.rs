//! What each process does in the tests in which nothing goes wrong.

use std::thread;

use hip_comm::{Backend, Communicator, Message, Op};
use hip_rt::Result;

use crate::cases::Ranks;
use crate::fails;
use crate::launch::Process;

pub fn everything(process: &Process) -> Result<()> {
    let mut ranks = process.connect()?;
    wrong_calls_are_refused(&mut ranks)?;
    let own = vec![(ranks.rank(), ranks.stream().clone())];
    Ranks { size: process.size, own, run: &mut |mut calls| ranks.run(calls.remove(0)) }
        .check_all()?;
    each_method_makes_its_call(&mut ranks)?;
    a_loop_runs_inside_overlaps(&mut ranks)?;
    graphs(ranks)
}

pub fn methods(process: &Process) -> Result<()> {
    let mut ranks = process.connect()?;
    assert_eq!((ranks.rank(), ranks.size()), (process.rank, process.size));
    each_method_makes_its_call(&mut ranks)
}

/// Only one rank makes them, so the calls that follow show that its peers heard of none.
fn wrong_calls_are_refused(ranks: &mut Communicator) -> Result<()> {
    let (stream, size) = (ranks.stream().clone(), ranks.size());
    if ranks.rank() > 0 {
        return Ok(());
    }
    let (one, mut seven) = (stream.zeros::<f32>(1)?, stream.zeros::<f32>(7)?);
    let needs = |len| format!("needs an output of {len}, but it has 7");
    fails(ranks.all_reduce(&one, &mut seven, Op::Sum), &needs(1));
    fails(ranks.reduce(&one, &mut seven, Op::Sum, 0), &needs(1));
    fails(ranks.all_gather(&one, &mut seven), &needs(size));
    fails(ranks.reduce_scatter(&*stream.zeros(2 * size)?, &mut seven, Op::Sum), &needs(2));
    fails(ranks.all_to_all(&*stream.zeros(size)?, &mut seven), &needs(size));
    if size > 1 {
        fails(ranks.all_gather_in_place(&mut seven), "cannot split 7 elements evenly");
        fails(ranks.reduce_scatter_in_place(&mut seven, Op::Sum), "cannot split 7 elements");
    }
    fails(ranks.broadcast(&mut seven, size), &format!("the root is {size}"));
    fails(ranks.send(&one, usize::MAX), "a peer is");
    fails(ranks.send(&one, 0), "sends [1 x 4 bytes] to itself, but receives []");
    fails(ranks.broadcast(&mut *stream.device().stream()?.zeros::<u8>(1)?, 0), "another stream");
    fails(stream.capture(|_| ranks.broadcast(&mut seven, 0)), "a graph");
    Ok(())
}

fn each_method_makes_its_call(ranks: &mut Communicator) -> Result<()> {
    let (stream, rank, size) = (ranks.stream().clone(), ranks.rank(), ranks.size());
    let (own, counting) = (rank as u32, (0..size as u32).collect::<Vec<_>>());
    let last = size as u32 - 1;
    let (mut one, mut all) = (stream.upload(&[own])?, stream.upload(&vec![own; size])?);
    // Pinned memory serves as well, and reading it waits for the call.
    let mut out = stream.pinned::<u32>(1)?;

    ranks.all_reduce(&one, &mut out, Op::Max)?;
    assert_eq!(*out.read()?, [last]);
    ranks.reduce(&one, &mut *out.slice_mut(..usize::from(rank == 0))?, Op::Min, 0)?;
    assert_eq!(*out.read()?, [if rank == 0 { 0 } else { last }]);
    ranks.all_gather_in_place(&mut all)?;
    assert_eq!(all.to_vec()?, counting);
    ranks.reduce_scatter(&all, &mut out, Op::Sum)?;
    assert_eq!(*out.read()?, [own * size as u32]);
    let mut swapped = stream.zeros(size)?;
    ranks.all_to_all(&all, &mut swapped)?;
    assert_eq!(swapped.to_vec()?, vec![own; size]);
    ranks.reduce_scatter_in_place(&mut swapped, Op::Max)?;
    assert_eq!(swapped.to_vec()?[rank], last);
    ranks.all_gather(&one, &mut swapped)?;
    assert_eq!(swapped.to_vec()?, counting);
    ranks.reduce_in_place(&mut one, Op::Max, 0)?;
    ranks.broadcast(&mut one, 0)?;
    assert_eq!(one.to_vec()?, [last]);

    // Down a chain, in which no rank hears from more than its neighbours.
    one.fill(own + 5)?;
    if rank > 0 {
        ranks.receive(&mut one, rank - 1)?;
    }
    if rank + 1 < size {
        ranks.send(&one, rank + 1)?;
    }
    ranks.barrier()?;
    assert_eq!(one.to_vec()?, [5]);
    Ok(())
}

/// Passes a number round the ring, and sums another.
fn step(ranks: &mut Communicator, arrays: &mut [hip_rt::Buffer<u64>; 3]) -> Result<()> {
    let ([held, next, total], rank, size) = (arrays, ranks.rank(), ranks.size());
    let messages =
        [Message::send(held, (rank + 1) % size), Message::receive(next, (rank + size - 1) % size)];
    ranks.exchange(messages)?;
    held.copy_from(next)?;
    ranks.all_reduce_in_place(total, Op::Sum)
}

fn start(ranks: &Communicator) -> Result<[hip_rt::Buffer<u64>; 3]> {
    let upload = |value| ranks.stream().upload(&[value]);
    Ok([upload(ranks.rank() as u64)?, upload(0)?, upload(1)?])
}

fn check_steps(arrays: &[hip_rt::Buffer<u64>; 3], place: [usize; 2], steps: usize) -> Result<()> {
    let [rank, size] = place;
    assert_eq!(arrays[0].to_vec()?, [((rank + steps * size - steps) % size) as u64]);
    assert_eq!(arrays[2].to_vec()?, [(size as u64).pow(steps as u32)]);
    Ok(())
}

/// Long enough that the calls come to be predicted.
fn a_loop_runs_inside_overlaps(ranks: &mut Communicator) -> Result<()> {
    let (stream, mut arrays) = (ranks.stream().clone(), start(ranks)?);
    let mut other = stream.zeros::<u8>(1 << 16)?;
    for _ in 0..7 {
        stream.overlap(|_| other.fill(1), |_| step(ranks, &mut arrays))?;
        stream.overlap(|_| step(ranks, &mut arrays), |_| other.fill(2))?;
    }
    check_steps(&arrays, [ranks.rank(), ranks.size()], 14)
}

fn graphs(mut ranks: Communicator) -> Result<()> {
    let (mut arrays, place) = (start(&ranks)?, [ranks.rank(), ranks.size()]);
    let graph = ranks.capture(|ranks| step(ranks, &mut arrays));
    if ranks.backend() == Backend::Host {
        fails(graph, "a graph cannot hold calls of the host back end");
        return ranks.barrier();
    }
    let graph = graph?;
    check_steps(&arrays, place, 0)?;
    graph.replay()?;
    step(&mut ranks, &mut arrays)?;
    graph.replay()?;
    // The graph keeps its connections.
    drop(ranks);
    graph.replay()?;
    check_steps(&arrays, place, 4)
}

pub fn other_threads_are_refused(process: &Process) -> Result<()> {
    let mut ranks = process.connect()?;
    let outcome = thread::scope(|scope| scope.spawn(|| ranks.barrier()).join().unwrap());
    fails(outcome, "only the thread that started MPI");
    ranks.barrier()
}
