#![doc = include_str!("../README.md")]

mod flow;
mod read;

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
    let calls = Calls::new(&functions);
    let flow = |function| Flow { function, calls_wait: calls.wait, wave_barriers_join: true };
    let in_calls = called(&functions).flat_map(|function| flow(function).while_apart(&[]));
    let after_call: Vec<_> =
        in_calls.filter(|it| it.0 == Operation::Return).map(|it| it.1).collect();
    let mut reached = functions.iter().flat_map(|function| flow(function).while_apart(&after_call));
    reached.any(|(operation, state)| match operation {
        Operation::ActiveMask => true,
        Operation::Call if calls.vote => true,
        Operation::Call => {
            calls.load && (state == State::Stored || (state == State::Apart && calls.store))
        }
        _ => loads(operation) && state == State::Stored,
    })
}

/// The loops after which a wave should be joined up. `None` if no lane can need another after one.
///
/// A needless guard does no harm, so this takes in more than [`splits_a_wave`]. The lines are empty
/// unless the PTX was made with `-lineinfo`.
pub fn lines_to_guard(ptx: &str) -> Option<Lines<'_>> {
    let mut listing = Listing::new(ptx);
    // hip-kernels joins its waves up by itself, and is tuned without guards.
    listing.functions.retain(|it| !it.head.contains(" _ZN11hip_kernels"));
    let calls = Calls::new(&listing.functions);
    let flow = |function| Flow { function, calls_wait: calls.wait, wave_barriers_join: false };
    let after_call = if calls.wait { &[State::Apart][..] } else { &[] };
    let needs_wave = |function| {
        let flow = flow(function);
        let Function { head, operations, .. } = flow.function;
        let votes = operations.contains(&Operation::ActiveMask)
            || (calls.vote && operations.contains(&Operation::Call));
        let reads = |(it, _): (Operation, _)| loads(it) || (it == Operation::Call && calls.load);
        // CUB is written for NVIDIA's waves. Only a user's functor in it can need guards, by voting.
        let is_cub = head.contains(" _ZN3cub");
        votes || (!is_cub && flow.while_apart(after_call).into_iter().any(reads))
    };
    let (mut needy, others): (Vec<&Function>, Vec<_>) =
        listing.functions.iter().partition(|&it| needs_wave(it));
    if !needy.is_empty() {
        needy.extend(others.into_iter().filter(|it| !is_kernel(it)));
    }

    let (mut waits, mut barriers) = (Vec::new(), Vec::new());
    for function in needy {
        let (flow, Function { operations, places, .. }) = (flow(function), function);
        let all = |wanted| (0..operations.len()).filter(move |&at| operations[at] == wanted);
        let candidates = flow.waiting_loops().flatten().chain(all(Operation::Call));
        waits.extend(candidates.filter(|&at| flow.waits(operations[at])).map(|at| places[at]));
        barriers.extend(all(Operation::Barrier).map(|at| places[at]));
    }
    (!waits.is_empty())
        .then(|| Lines { waits: lines(&listing, waits), barriers: lines(&listing, barriers) })
}

/// What a call is taken to do: all that any function does which is no kernel.
struct Calls {
    wait: bool,
    vote: bool,
    load: bool,
    store: bool,
}

impl Calls {
    fn new(functions: &[Function]) -> Self {
        let any = |test: fn(Operation) -> bool| {
            called(functions).any(|function| function.operations.iter().copied().any(test))
        };
        Self {
            wait: any(|it| matches!(it, Operation::Atomic(_) | Operation::VolatileLoad)),
            vote: any(|it| it == Operation::ActiveMask),
            load: any(loads),
            store: any(|it| it == Operation::SharedStore),
        }
    }
}

fn is_kernel(function: &Function) -> bool {
    function.head.contains(".entry ")
}

fn called<'a>(functions: &'a [Function<'a>]) -> impl Iterator<Item = &'a Function<'a>> {
    functions.iter().filter(|it| !is_kernel(it))
}

fn loads(operation: Operation) -> bool {
    matches!(operation, Operation::SharedLoad | Operation::VolatileLoad)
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
