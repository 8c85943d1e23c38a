//! Which work on one raw stream of an overlap must wait for which on another.
//!
//! The borrow checker keeps the sides apart in ordinary code. A `Mutex`, a graph or a reused
//! block can still bring two of them to the same bytes. So each raw stream numbers its work and
//! notes the footprints, and each knows up to which number it has waited for the others.

use crate::raw::span::Span;

/// The most raw streams that one stream runs work on. More sides than this take turns.
pub const SIDES: usize = 8;
/// With more footprints than this, a raw stream's work so far counts as touching everything.
const MAX_FOOTPRINTS: usize = 256;

#[derive(Clone, Copy, PartialEq)]
pub struct Footprint {
    pub span: Span,
    pub writes: bool,
}

impl Footprint {
    pub fn conflicts(self, other: Self) -> bool {
        (self.writes || other.writes) && self.span.overlaps(other.span)
    }
}

/// For each raw stream, the number of the last work that is known to come earlier.
pub type Clock = [u64; SIDES];

#[derive(Default)]
struct Side {
    /// Its own entry numbers its work.
    clock: Clock,
    /// With the number of the last work that had each.
    footprints: Vec<(Footprint, u64)>,
    /// The last work that counts as touching everything.
    everything: u64,
}

#[derive(Default)]
pub struct Sides([Side; SIDES]);

impl Sides {
    /// Notes new work on `side`. With no footprints given, it touches everything.
    pub fn note(&mut self, side: usize, footprints: Option<impl Iterator<Item = Footprint>>) {
        let Side { clock, footprints: noted, everything } = &mut self.0[side];
        clock[side] += 1;
        let known = footprints.is_some();
        for footprint in footprints.into_iter().flatten() {
            if noted.len() > MAX_FOOTPRINTS {
                break;
            }
            match noted.iter_mut().rfind(|(old, _)| *old == footprint) {
                Some((_, number)) => *number = clock[side],
                None => noted.push((footprint, clock[side])),
            }
        }
        if !known || noted.len() > MAX_FOOTPRINTS {
            *everything = clock[side];
            noted.clear();
        }
    }

    /// Whether new work on `side` must first wait for `other`. With no footprints given, it
    /// touches everything.
    pub fn must_follow(
        &self,
        side: usize,
        other: usize,
        footprints: Option<impl Iterator<Item = Footprint>>,
    ) -> bool {
        let (seen, theirs) = (self.0[side].clock[other], &self.0[other]);
        let conflicts = |new: Footprint| {
            theirs.footprints.iter().any(|&(old, number)| number > seen && old.conflicts(new))
        };
        seen < theirs.clock[other]
            && (seen < theirs.everything || footprints.is_none_or(|mut new| new.any(conflicts)))
    }

    pub fn clock(&self, side: usize) -> Clock {
        self.0[side].clock
    }

    /// Notes that `side` has waited for a point that had this clock.
    pub fn waited(&mut self, side: usize, clock: Clock) {
        for (mine, theirs) in self.0[side].clock.iter_mut().zip(clock) {
            *mine = theirs.max(*mine);
        }
    }
}
