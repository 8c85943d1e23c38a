#![doc = include_str!("../README.md")]

mod calls;
mod flow;
mod read;

use calls::{Calls, LOADS, STORES, VOTES, WAITS};
use flow::{Flow, State};
use read::{Function, Listing, Operation, Place};
use std::collections::BTreeSet;

/// A file, in the quotes and escapes of a C string, and a line in it.
pub type Line<'a> = (&'a str, usize);

/// The source lines of some instructions, and of the calls that they were inlined at.
#[derive(Debug)]
pub struct Lines<'a> {
    /// Those in loops that may be waiting for another thread.
    pub waits: BTreeSet<Line<'a>>,
    /// Those of barriers in the same functions.
    pub barriers: BTreeSet<Line<'a>>,
}

/// Whether only part of a wave may reach a shuffle, a vote, or an exchange through memory.
///
/// It is meant for refusing a source, so it passes what is commonly right: sums in volatile memory,
/// and the loads and stores under a lock.
pub fn splits_a_wave(ptx: &str) -> bool {
    let functions = Listing::new(ptx).functions;
    let calls = &Calls::new(&functions);
    let flows = functions.iter().map(|function| Flow { function, calls, wave_barriers_join: true });
    flows.flat_map(|flow| flow.while_apart()).any(|(operation, state)| {
        let exchanges = match state {
            State::Apart => calls.does(operation, STORES | LOADS),
            State::Stored => calls.does(operation, LOADS),
            State::Excused => false,
        };
        exchanges || calls.does(operation, VOTES)
    })
}

/// The loops after which a wave should be joined up. `None` if no lane can need another after one.
///
/// A needless guard does no harm, so this takes in more than [`splits_a_wave`]. The lines are empty
/// unless the PTX was made with `-lineinfo`.
pub fn lines_to_guard(ptx: &str) -> Option<Lines<'_>> {
    let mut listing = Listing::new(ptx);
    // hip-kernels joins its waves up by itself, and is tuned without guards.
    listing.functions.retain(|it| !it.name.starts_with("_ZN11hip_kernels"));
    let calls = &Calls::new(&listing.functions);
    let flows = listing.functions.iter().map(|function| Flow {
        function,
        calls,
        wave_barriers_join: false,
    });
    let (mut needy, others): (Vec<_>, Vec<_>) = flows.partition(|flow| {
        let Function { name, operations, .. } = flow.function;
        // CUB is written for NVIDIA's waves. Only a user's functor in it can need guards, by voting.
        let is_cub = name.starts_with("_ZN3cub");
        operations.iter().any(|&it| calls.does(it, VOTES))
            || (!is_cub && flow.while_apart().iter().any(|it| calls.does(it.0, LOADS)))
    });
    if !needy.is_empty() {
        needy.extend(others.into_iter().filter(|it| !it.function.is_kernel));
    }

    let (mut waits, mut barriers) = (Vec::new(), Vec::new());
    for flow in needy {
        let Function { operations, places, .. } = flow.function;
        let in_loops =
            flow.waiting_loops().flatten().filter(|&at| calls.does(operations[at], WAITS));
        waits.extend(in_loops.map(|at| places[at]));
        for (&operation, &place) in operations.iter().zip(places) {
            match operation {
                Operation::Barrier => barriers.push(place),
                Operation::Call(_) if calls.does(operation, WAITS) => waits.push(place),
                _ => {}
            }
        }
    }
    (!waits.is_empty())
        .then(|| Lines { waits: lines(&listing, waits), barriers: lines(&listing, barriers) })
}

/// Those of the places, and of the calls that they were inlined at.
fn lines<'a>(listing: &Listing<'a>, mut left: Vec<Place>) -> BTreeSet<Line<'a>> {
    let mut seen = BTreeSet::new();
    while let Some(place) = left.pop() {
        if seen.insert(place) {
            left.extend(listing.callers.get(&place).into_iter().flatten());
        }
    }
    seen.iter().filter_map(|[file, line, _]| Some((*listing.files.get(file)?, *line))).collect()
}
