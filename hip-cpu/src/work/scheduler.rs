//! Decides when queued work runs, and on which thread.
//!
//! Runner threads take work as soon as it can start, one for each busy stream up to a limit. A
//! thread that waits for work also runs it. With a seed, runners get only what a query has asked
//! about, so all other work happens as late as the program allows.

pub use super::queues::Marker;

use super::queues::{Demand, Queues};
use super::{Stream, Task};
use crate::fault::{self, report};
use crate::handles::Handle;
use crate::settings::{SETTINGS, STACK_SIZE};
use crate::status::{Result, Status};
use fastrand::Rng;
use parking_lot::{Condvar, Mutex, MutexGuard};
use std::collections::BTreeSet;

/// Submitting waits for a stream that is this far behind.
const MAX_BACKLOG: usize = 4096;

/// Work that no one asks for is released once this many streams hold some.
const MAX_LAZY_STREAMS: usize = 256;

/// The most streams that run at once, beside those that a thread waits for. A card has 4 queues.
const MAX_RUNNERS: usize = 16;

struct State {
    queues: Queues,
    /// With a seed, the work that runners may take.
    released: Demand,
    /// With a seed, runners may also take all work up to this ticket.
    released_up_to: u64,
    random: Option<Rng>,
    /// Runners that will look for work before they sleep.
    searching: usize,
    runners: usize,
}

static STATE: Mutex<State> = Mutex::new(State {
    queues: Queues::new(),
    released: Demand::new(),
    released_up_to: 0,
    random: None,
    searching: 0,
    runners: 0,
});
static WORK_READY: Condvar = Condvar::new();
static WORK_DONE: Condvar = Condvar::new();

pub fn submit(stream: Stream, task: Task, after: Option<Marker>) -> Marker {
    let mut state = STATE.lock();
    let marker = state.queues.push(stream, task, after);
    if state.queues.backlog(stream.id) > MAX_BACKLOG {
        let oldest = state.queues.oldest(stream.id);
        let oldest = oldest.map(|ticket| Marker { ticket, ..marker });
        complete(&mut state, Vec::from_iter(oldest));
    } else if state.queues.busy_streams() > MAX_LAZY_STREAMS {
        state.released_up_to = marker.ticket;
    }
    state.wake_runner();
    marker
}

/// Markers for all the work that the chosen streams hold now.
pub fn ends(chosen: impl Fn(&Stream) -> bool) -> Vec<Marker> {
    STATE.lock().queues.ends(chosen)
}

/// A marker for the work that the stream holds now.
pub fn end(stream: Stream) -> Option<Marker> {
    STATE.lock().queues.end(stream.id)
}

pub fn wait(mut markers: Vec<Marker>) -> Result {
    let mut state = STATE.lock();
    state.add_rivals(&mut markers);
    complete(&mut state, markers);
    state.wake_runner();
    fault::check()
}

pub fn query(markers: Vec<Marker>) -> Result {
    let mut state = STATE.lock();
    if markers.iter().all(|&marker| state.queues.is_done(marker)) {
        return fault::check();
    }
    state.release(markers);
    state.wake_runner();
    Err(Status::NOT_READY)
}

fn complete(state: &mut MutexGuard<'_, State>, markers: Vec<Marker>) {
    let mut demand = Demand::new();
    state.queues.extend_demand(&mut demand, markers.clone());
    for marker in markers {
        while !state.queues.is_done(marker) {
            match state.queues.next_in(&demand) {
                Some(stream) => run(state, stream),
                None => {
                    state.wake_runner();
                    WORK_DONE.wait(state);
                }
            }
        }
    }
}

fn run(state: &mut MutexGuard<'_, State>, stream: Handle) {
    let task = state.queues.start(stream);
    state.wake_runner();
    MutexGuard::unlocked(state, || task.into_iter().for_each(|task| task.run()));
    state.queues.finish(stream);
    if state.queues.oldest(stream).is_none() {
        state.released.remove(&stream);
    }
    WORK_DONE.notify_all();
}

fn runner() {
    let mut state = STATE.lock();
    loop {
        state.searching -= 1;
        while let Some(stream) = state.next_for_runner() {
            run(&mut state, stream);
        }
        WORK_READY.wait(&mut state);
    }
}

impl State {
    fn next_for_runner(&self) -> Option<Handle> {
        if SETTINGS.seed.is_none() {
            return self.queues.next_up_to(u64::MAX);
        }
        self.queues.next_up_to(self.released_up_to).or_else(|| self.queues.next_in(&self.released))
    }

    fn release(&mut self, markers: Vec<Marker>) {
        if SETTINGS.seed.is_some() {
            self.queues.extend_demand(&mut self.released, markers);
        }
    }

    fn wake_runner(&mut self) {
        if self.searching > 0 || self.next_for_runner().is_none() {
            return;
        }
        if !WORK_READY.notify_one() {
            if self.runners == MAX_RUNNERS {
                return;
            }
            let thread = std::thread::Builder::new().name("hip-cpu stream".into());
            if let Err(error) = thread.stack_size(STACK_SIZE).spawn(runner) {
                // The work still runs when it is waited for.
                return report(format_args!("cannot start a thread: {error}"));
            }
            self.runners += 1;
        }
        self.searching += 1;
    }

    /// With a seed, lets some streams with newer work overtake the work that is waited for.
    fn add_rivals(&mut self, markers: &mut Vec<Marker>) {
        let Some(seed) = SETTINGS.seed else { return };
        let pending = markers.iter().filter(|&&marker| !self.queues.is_done(marker));
        let Some(newest) = pending.map(|marker| marker.ticket).max() else {
            return;
        };
        let random = self.random.get_or_insert_with(|| Rng::with_seed(seed));
        let awaited = BTreeSet::from_iter(markers.iter().map(|marker| marker.stream));
        let mut rivals = self.queues.ends(|stream| !awaited.contains(&stream.id));
        rivals.retain(|end| end.ticket > newest && random.bool());
        markers.extend(rivals);
    }
}
