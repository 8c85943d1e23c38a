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
    /// By ticket, the streams whose oldest operation can start.
    ready: BTreeMap<u64, Handle>,
    /// The streams whose oldest operation waits, by the ticket that each waits for.
    blocked: BTreeMap<u64, Vec<Handle>>,
    tickets: u64,
}

impl Queues {
    pub const fn new() -> Self {
        Self {
            queues: BTreeMap::new(),
            ready: BTreeMap::new(),
            blocked: BTreeMap::new(),
            tickets: 0,
        }
    }

    pub fn push(&mut self, stream: Stream, task: Task, after: Option<Marker>) -> Marker {
        let mut after = Vec::from_iter(after);
        if stream.is_null() {
            after.extend(self.ends(|other| stream.waits_for(other)));
        } else if stream.blocking {
            after.extend(self.end(stream.device));
        }
        self.tickets += 1;
        let ticket = self.tickets;
        let queue = self.queues.entry(stream.id);
        let queue = queue.or_insert_with(|| Queue { stream, operations: VecDeque::new() });
        queue.operations.push_back(Operation { ticket, after, task: Some(task) });
        if queue.operations.len() == 1 {
            self.file_oldest(stream.id);
        }
        Marker { stream: stream.id, ticket }
    }

    /// Puts the stream's oldest operation among the ready or the blocked.
    fn file_oldest(&mut self, stream: Handle) {
        while let Some(Queue { operations, .. }) = self.queues.get_mut(&stream) {
            let Some(marker) = operations[0].after.last().copied() else {
                self.ready.insert(operations[0].ticket, stream);
                return;
            };
            if !self.is_done(marker) {
                return self.blocked.entry(marker.ticket).or_default().push(stream);
            }
            self.queues.entry(stream).and_modify(|queue| _ = queue.operations[0].after.pop());
        }
    }

    /// The stream's last operation, if it has work.
    pub fn end(&self, stream: Handle) -> Option<Marker> {
        Some(Marker { stream, ticket: self.queues.get(&stream)?.operations.back()?.ticket })
    }

    /// The last operation of each chosen stream that has work.
    pub fn ends(&self, chosen: impl Fn(&Stream) -> bool) -> Vec<Marker> {
        let queues = self.queues.values().filter(|queue| chosen(&queue.stream));
        queues.filter_map(|queue| self.end(queue.stream.id)).collect()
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

    /// The stream of the newest operation that can start now, of those up to `ticket`. Taking the
    /// newest first reverses the order of submission wherever no dependency forbids it.
    pub fn next_up_to(&self, ticket: u64) -> Option<Handle> {
        self.ready.range(..=ticket).next_back().map(|(_, &stream)| stream)
    }

    /// The same, of those in `demand`. It searches whichever list is shorter.
    pub fn next_in(&self, demand: &Demand) -> Option<Handle> {
        let is_wanted = |(ticket, stream): &(&u64, &Handle)| demand.get(stream) >= Some(ticket);
        let next = if demand.len() < self.ready.len() {
            let oldest = demand.keys().filter_map(|&stream| self.oldest(stream));
            oldest.filter_map(|ticket| self.ready.get_key_value(&ticket)).filter(is_wanted).max()
        } else {
            self.ready.iter().rfind(is_wanted)
        };
        next.map(|(_, &stream)| stream)
    }

    /// Takes the task of the stream's oldest operation, which stays queued until `finish`.
    pub fn start(&mut self, stream: Handle) -> Option<Task> {
        let operation = &mut self.queues.get_mut(&stream)?.operations[0];
        self.ready.remove(&operation.ticket);
        operation.task.take()
    }

    pub fn finish(&mut self, stream: Handle) {
        let Some(Queue { operations, .. }) = self.queues.get_mut(&stream) else { return };
        let waiting = operations.pop_front().and_then(|done| self.blocked.remove(&done.ticket));
        if operations.is_empty() {
            self.queues.remove(&stream);
        }
        waiting.into_iter().flatten().chain([stream]).for_each(|it| self.file_oldest(it));
    }
}
