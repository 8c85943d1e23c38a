//! Scoped overlap. The first side stays on the current lane and the second gets another; both
//! remain one [`Stream`], so no buffer changes hands.
//!
//! The borrow checker keeps the sides apart in ordinary code. A `Mutex`, a graph or a reused
//! block can still bring them to the same bytes, so the first side's footprints are noted, and
//! the second side waits for the first before it touches one.

use std::mem;
use std::sync::atomic::Ordering;

use crate::error::Step;
use crate::lane::Lane;
use crate::queue::{Queue, ThisThread};
use crate::region::{Use, Uses};
use crate::span::Span;
use crate::{Result, Stream, lock};

/// Nested overlaps take turns on this many lanes beside the first.
const SIDE_LANES: usize = 7;
/// A first side with more footprints than this counts as touching everything.
const MAX_FOOTPRINTS: usize = 1024;

#[derive(Clone, Copy, PartialEq)]
struct Footprint {
    span: Span,
    writes: bool,
}

impl Footprint {
    fn of(used: Use<'_>) -> Self {
        let allocation = used.region.allocation();
        match allocation.host() {
            // Its one fence can follow only one lane.
            Some(_) => Self { span: allocation.span, writes: true },
            None => Self { span: used.region.span, writes: used.writes() },
        }
    }

    fn conflicts(self, other: Self) -> bool {
        (self.writes || other.writes) && self.span.overlaps(other.span)
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    First,
    Second,
    /// The second side has waited for the first.
    Ordered,
}

struct Fork {
    first: usize,
    second: usize,
    phase: Phase,
    footprints: Vec<Footprint>,
}

impl Fork {
    fn note(&mut self, footprint: Footprint) {
        if self.footprints.len() <= MAX_FOOTPRINTS && !self.footprints.contains(&footprint) {
            self.footprints.push(footprint);
        }
    }

    fn blocks(&self, footprint: Footprint) -> bool {
        self.footprints.len() > MAX_FOOTPRINTS
            || self.footprints.iter().any(|noted| noted.conflicts(footprint))
    }
}

/// The overlaps in progress on a stream, outermost first.
#[derive(Default)]
pub(crate) struct Forks {
    stack: Vec<Fork>,
    /// The thread that is inside them.
    thread: Option<ThisThread>,
    /// How many began since the outermost did.
    begun: usize,
}

impl Forks {
    #[inline]
    pub fn current(&self) -> usize {
        let side = |fork: &Fork| {
            if fork.phase == Phase::First { fork.first } else { fork.second }
        };
        self.stack.last().map_or(0, side)
    }

    /// The lane for the next work, made to wait for each first side that the work conflicts with.
    #[inline]
    pub fn admit<'l, 'a>(&mut self, lanes: &'l [Lane], uses: impl Uses<'a>) -> Step<&'l Lane> {
        for depth in 0..self.stack.len() {
            // Other threads know nothing of the overlap, and must see one ordered stream.
            let outsider = self.thread != Some(ThisThread::get());
            let mut footprints = uses.clone().into_iter().map(Footprint::of);
            let fork = &mut self.stack[depth];
            match fork.phase {
                Phase::First => footprints.for_each(|footprint| fork.note(footprint)),
                Phase::Second if outsider || footprints.any(|used| fork.blocks(used)) => {
                    let first = &lanes[fork.first];
                    for inner in &self.stack[depth..] {
                        lanes[inner.second].follow(first)?;
                    }
                    self.stack[depth].phase = Phase::Ordered;
                }
                Phase::Second | Phase::Ordered => {}
            }
        }
        Ok(&lanes[self.current()])
    }
}

/// One overlap in progress. It joins on every way out.
struct Scope<'a>(&'a Stream);

impl<'a> Scope<'a> {
    /// Gives `None` while another thread is inside an overlap of the stream, and in a capture:
    /// ROCm 5.7 starts a graph's branches too early, and up to 6.4 it crashes on nested ones.
    fn fork(stream: &'a Stream) -> Step<Option<Self>> {
        let mut queue = stream.queue()?;
        let Queue { lanes, forks, capture: None } = &mut *queue else {
            return Ok(None);
        };
        if forks.stack.is_empty() {
            (forks.thread, forks.begun) = (Some(ThisThread::get()), 0);
        } else if forks.thread != Some(ThisThread::get()) {
            return Ok(None);
        }
        let (first, second) = (forks.current(), forks.begun % SIDE_LANES + 1);
        if second == lanes.len() {
            lanes.push(Lane::new(stream.device(), stream.0.priority)?);
            stream.device().0.roster.add(lanes[second].handle);
        }
        lanes[second].follow(&lanes[first])?;
        forks.begun += 1;
        forks.stack.push(Fork { first, second, phase: Phase::First, footprints: Vec::new() });
        Ok(Some(Self(stream)))
    }

    fn turn(&self) {
        let mut queue = lock(&self.0.0.queue);
        if let Some(fork) = queue.forks.stack.last_mut() {
            fork.phase = Phase::Second;
        }
        self.publish(&queue);
    }

    fn join(&self) -> Step {
        let mut queue = lock(&self.0.0.queue);
        let Queue { lanes, forks, .. } = &mut *queue;
        let joined = forks.stack.pop().map(|fork| lanes[fork.first].follow(&lanes[fork.second]));
        self.publish(&queue);
        joined.unwrap_or(Ok(()))
    }

    fn publish(&self, queue: &Queue) {
        self.0.0.lane.store(queue.forks.current(), Ordering::Relaxed);
    }
}

impl Drop for Scope<'_> {
    fn drop(&mut self) {
        let _ = self.join();
    }
}

impl Stream {
    /// Lets the device run two sequences of work at once: a copy beside a kernel, say.
    ///
    /// The closures run one after the other on this thread, and each gets this same stream. Their
    /// work starts after all that was queued before, and all that is queued afterwards waits for
    /// both, also after an error or a panic. Waiting inside the second closure does not wait for
    /// the first, so put the long kernel first. If the first closure fails, the second is not run.
    ///
    /// Overlaps nest. The second side waits for the first where both use one
    /// [`HostBuffer`](crate::HostBuffer) or reach the same bytes past the borrow checker, and in a
    /// [capture](Self::capture).
    ///
    /// ```
    /// let stream = hip_rt::Device::new(0)?.stream()?;
    /// let mut buffer = stream.zeros::<u32>(4)?;
    /// let (mut left, mut right) = buffer.split_at_mut(2)?;
    /// stream.overlap(|_| left.fill(1), |_| right.fill(2))?;
    /// assert_eq!(buffer.to_vec()?, [1, 1, 2, 2]);
    /// # Ok::<(), hip_rt::Error>(())
    /// ```
    #[track_caller]
    pub fn overlap<A, B>(
        &self,
        first: impl FnOnce(&Stream) -> Result<A>,
        second: impl FnOnce(&Stream) -> Result<B>,
    ) -> Result<(A, B)> {
        let Some(scope) = Scope::fork(self)? else {
            return Ok((first(self)?, second(self)?));
        };
        let a = first(self)?;
        scope.turn();
        let b = second(self)?;
        mem::ManuallyDrop::new(scope).join()?;
        Ok((a, b))
    }
}
