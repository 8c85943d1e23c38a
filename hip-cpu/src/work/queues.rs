use super::{Stream, Task};
use crate::handles::Handle;
use std::collections::{BTreeMap, VecDeque};

/// A stream's work up to and including one operation.
#[derive(Clone, Copy)]
pub struct Marker {
    pub stream: Handle,
    /// Tickets rise in the order of submission, across all streams.
    pub ticket: u64,
}

/// For each stream, the last ticket that is wanted.
pub type Demand = BTreeMap<Handle, u64>;

struct Operation {
    ticket: u64,
    after: Vec<Marker>,
    /// `None` while it runs.
    task: Option<Task>,
}

struct Queue {
    stream: Stream,
    /// Never empty.
    operations: VecDeque<Operation>,
}

/// All the work that is not done yet.
pub struct Queues {
    queues: BTreeMap<Handle, Queue>,
    tickets: u64,
}

impl Queues {
    pub const fn new() -> Self {
        Self { queues: BTreeMap::new(), tickets: 0 }
    }

    pub fn push(&mut self, stream: Stream, task: Task, after: Option<Marker>) -> Marker {
        let mut after = Vec::from_iter(after);
        if stream.blocking {
            after.extend(self.ends(|other| stream.waits_for(other)));
        }
        self.tickets += 1;
        let ticket = self.tickets;
        let queue = self.queues.entry(stream.id);
        let queue = queue.or_insert_with(|| Queue { stream, operations: VecDeque::new() });
        queue.operations.push_back(Operation { ticket, after, task: Some(task) });
        Marker { stream: stream.id, ticket }
    }

    /// The last operation of each chosen stream that has work.
    pub fn ends(&self, chosen: impl Fn(&Stream) -> bool) -> Vec<Marker> {
        let queues = self.queues.values().filter(|queue| chosen(&queue.stream));
        let end = |queue: &Queue| {
            let ticket = queue.operations.back()?.ticket;
            Some(Marker { stream: queue.stream.id, ticket })
        };
        queues.filter_map(end).collect()
    }

    pub fn busy_streams(&self) -> usize {
        self.queues.len()
    }

    pub fn backlog(&self, stream: Handle) -> usize {
        self.queues.get(&stream).map_or(0, |queue| queue.operations.len())
    }

    /// The ticket of the stream's oldest unfinished operation.
    pub fn oldest(&self, stream: Handle) -> Option<u64> {
        Some(self.queues.get(&stream)?.operations[0].ticket)
    }

    pub fn is_done(&self, marker: Marker) -> bool {
        self.oldest(marker.stream).is_none_or(|oldest| oldest > marker.ticket)
    }

    /// Adds `markers`, and all that they depend on, to `demand`.
    pub fn extend_demand(&self, demand: &mut Demand, mut markers: Vec<Marker>) {
        while let Some(Marker { stream, ticket }) = markers.pop() {
            let Some(Queue { operations, .. }) = self.queues.get(&stream) else {
                continue;
            };
            let wanted = demand.entry(stream).or_default();
            let known = operations.partition_point(|operation| operation.ticket <= *wanted);
            let added = operations.range(known..).take_while(|it| it.ticket <= ticket);
            markers.extend(added.flat_map(|operation| &operation.after));
            *wanted = ticket.max(*wanted);
        }
    }

    /// The stream of the newest wanted operation that can start now. Taking the newest first
    /// reverses the order of submission wherever no dependency forbids it.
    pub fn next(&self, wanted: impl Fn(Marker) -> bool) -> Option<Handle> {
        let firsts = self.queues.iter().map(|(&stream, queue)| (stream, &queue.operations[0]));
        firsts
            .filter(|&(stream, first)| wanted(Marker { stream, ticket: first.ticket }))
            .filter(|(_, first)| first.task.is_some())
            .filter(|(_, first)| first.after.iter().all(|&marker| self.is_done(marker)))
            .max_by_key(|(_, first)| first.ticket)
            .map(|(stream, _)| stream)
    }

    /// Takes the task of the stream's oldest operation, which stays queued until `finish`.
    pub fn start(&mut self, stream: Handle) -> Option<Task> {
        self.queues.get_mut(&stream)?.operations[0].task.take()
    }

    pub fn finish(&mut self, stream: Handle) {
        if let Some(queue) = self.queues.get_mut(&stream) {
            queue.operations.pop_front();
            if queue.operations.is_empty() {
                self.queues.remove(&stream);
            }
        }
    }
}
