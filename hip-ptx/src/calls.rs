//! What an operation does, where that may be a call.

use crate::flow::Flow;
use crate::read::{Function, Operation};
use std::collections::HashMap;

/// A set of the bits below.
pub(crate) type Effects = u8;

/// A loop round it may be waiting for another thread.
pub(crate) const WAITS: Effects = 1;
/// It holds such a loop.
pub(crate) const SPLITS: Effects = 2;
pub(crate) const VOTES: Effects = 4;
/// From shared or volatile memory.
pub(crate) const LOADS: Effects = 8;
pub(crate) const STORES: Effects = 16;

/// The effects of each function that is no kernel, with those of all that it calls.
#[derive(Default)]
pub(crate) struct Calls<'a> {
    by_name: HashMap<&'a str, Effects>,
    /// A call through a register may be of any.
    of_all: Effects,
}

impl<'a> Calls<'a> {
    pub fn new(functions: &[Function<'a>]) -> Self {
        let (mut calls, mut has_grown) = (Self::default(), true);
        while std::mem::take(&mut has_grown) {
            for function in functions.iter().filter(|it| !it.is_kernel) {
                let flow = Flow { function, calls: &calls, wave_barriers_join: false };
                let own = flow.waiting_loops().next().map_or(0, |_| SPLITS);
                let effects = function.operations.iter().fold(own, |all, &it| all | calls.of(it));
                let known = calls.by_name.entry(function.name).or_default();
                has_grown |= effects & !*known != 0;
                *known |= effects;
                calls.of_all |= effects;
            }
        }
        calls
    }

    pub fn does(&self, operation: Operation, effects: Effects) -> bool {
        self.of(operation) & effects == effects
    }

    fn of(&self, operation: Operation) -> Effects {
        match operation {
            Operation::Atomic(_) => WAITS,
            Operation::VolatileLoad => WAITS | LOADS,
            Operation::SharedLoad => LOADS,
            Operation::SharedStore => STORES,
            Operation::ActiveMask => VOTES,
            Operation::Call(callee) if callee.starts_with('%') => self.of_all,
            Operation::Call(callee) => self.by_name.get(callee).copied().unwrap_or(0),
            _ => 0,
        }
    }
}
