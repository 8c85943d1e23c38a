//! Follows a wave that has come apart through one function.

use crate::calls::{Calls, SPLITS, STORES, WAITS};
use crate::read::{Function, Operation};
use std::collections::HashSet;
use std::ops::Range;

/// What lanes that have run ahead have done since.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(crate) enum State {
    Apart,
    /// They have stored what other lanes may load.
    Stored,
    /// They hold a lock, or have summed in volatile memory. Both load and store, and are right.
    Excused,
}

pub(crate) struct Flow<'a> {
    pub function: &'a Function<'a>,
    pub calls: &'a Calls<'a>,
    /// Whether to trust that a `__syncwarp()` names the whole wave.
    pub wave_barriers_join: bool,
}

impl<'a> Flow<'a> {
    fn joins(&self, operation: Operation) -> bool {
        operation == Operation::Barrier
            || (operation == Operation::WaveBarrier && self.wave_barriers_join)
    }

    /// The operations of each loop that may wait, and has no barrier.
    pub fn waiting_loops(&self) -> impl Iterator<Item = Range<usize>> {
        let operations = &self.function.operations;
        let loops = (0..operations.len()).filter_map(|end| {
            self.target(end).filter(|&start| start <= end).map(|start| start..end + 1)
        });
        loops.filter(|body| {
            let body = &operations[body.clone()];
            body.iter().any(|&it| self.calls.does(it, WAITS))
                && !body.iter().any(|&it| self.joins(it))
        })
    }

    /// What a wave can come to between such a loop and a barrier, on any path.
    pub fn while_apart(&self) -> Vec<(Operation<'a>, State)> {
        let operations = &self.function.operations;
        let mut left = Vec::new();
        for body in self.waiting_loops() {
            let state = self.state_after(&operations[body.clone()]);
            let exits = body.clone().flat_map(|at| self.next(at)).filter(|it| !body.contains(it));
            left.extend(exits.map(|exit| (exit, state)));
        }
        let calls = (0..operations.len()).filter(|&at| self.calls.does(operations[at], SPLITS));
        left.extend(calls.map(|call| (call + 1, State::Apart)));
        let (mut seen, mut reached) = (HashSet::new(), Vec::new());
        while let Some((at, state)) = left.pop() {
            let Some(&operation) = operations.get(at) else { continue };
            if self.joins(operation) || !seen.insert((at, state)) {
                continue;
            }
            reached.push((operation, state));
            let state = match operation {
                Operation::Atomic(_) if self.takes_lock(operation) => State::Excused,
                Operation::Release(_) if state == State::Excused => State::Apart,
                _ if state == State::Apart && self.calls.does(operation, STORES) => State::Stored,
                _ => state,
            };
            left.extend(self.next(at).map(|next| (next, state)));
        }
        reached
    }

    fn state_after(&self, body: &[Operation]) -> State {
        let stores =
            body.contains(&Operation::SharedStore) || body.contains(&Operation::OtherStore);
        let is_sum = stores && !body.iter().any(|it| matches!(it, Operation::Atomic(_)));
        let is_released = body.iter().any(|it| matches!(it, Operation::Release(_)));
        let holds_lock = !is_released && body.iter().any(|&it| self.takes_lock(it));
        if is_sum || holds_lock { State::Excused } else { State::Apart }
    }

    fn takes_lock(&self, operation: Operation) -> bool {
        let Operation::Atomic(address) = operation else { return false };
        self.function.operations.contains(&Operation::Release(address))
    }

    fn target(&self, at: usize) -> Option<usize> {
        let Operation::Branch { label, .. } = self.function.operations[at] else { return None };
        self.function.labels.get(label).copied()
    }

    fn next(&self, at: usize) -> impl Iterator<Item = usize> {
        let goes_on = !matches!(
            self.function.operations[at],
            Operation::Return | Operation::Branch { is_conditional: false, .. }
        );
        let is_switch = self.function.operations[at] == Operation::Switch;
        let cases = is_switch.then(|| self.function.labels.values().copied()).into_iter().flatten();
        goes_on.then_some(at + 1).into_iter().chain(self.target(at)).chain(cases)
    }
}
