//! Keeps a graph's replay out of the middle of other work.
//!
//! A replay uses memory that it has not borrowed, so the borrow checker cannot do that. Work of
//! several steps would go wrong if its arrays changed between two of them: a sort, for one, would
//! write out of bounds.

use super::sides::Footprint;
use crate::raw::thread::ThreadId;

#[derive(Default)]
pub struct Replays {
    /// Whether one is being queued now.
    pub open: bool,
    /// What the open submissions of several steps use, with their threads. Those of one thread are
    /// nested, so its last entries are the first to go.
    reserved: Vec<(ThreadId, Footprint)>,
}

impl Replays {
    pub fn reserve(&mut self, footprints: impl Iterator<Item = Footprint>) -> usize {
        let before = self.reserved.len();
        self.reserved.extend(footprints.map(|footprint| (ThreadId::current(), footprint)));
        self.reserved.len() - before
    }

    /// Gives up this thread's last `count` footprints.
    pub fn release(&mut self, count: usize) {
        for _ in 0..count {
            let last = self.reserved.iter().rposition(|(thread, _)| *thread == ThreadId::current());
            self.reserved.remove(last.expect("the thread has reserved as many"));
        }
    }

    /// The threads whose work a replay with these footprints would break into.
    pub fn in_the_way(
        &self,
        replay: impl Iterator<Item = Footprint> + Clone,
    ) -> impl Iterator<Item = ThreadId> {
        let conflicts = move |reserved| replay.clone().any(|used| used.conflicts(reserved));
        self.reserved.iter().filter(move |(_, reserved)| conflicts(*reserved)).map(|entry| entry.0)
    }
}
