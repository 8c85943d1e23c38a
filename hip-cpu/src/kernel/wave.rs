//! Shuffles and votes. Sets of lanes are bit masks.

use super::abi::{Block, MAX_WAVE_WIDTH, Pause};
use std::cmp::Ordering;
use std::iter::successors;

/// The lanes of a set, lowest first.
pub struct Lanes(pub u64);

impl Iterator for Lanes {
    type Item = usize;

    #[inline(always)]
    fn next(&mut self) -> Option<usize> {
        if self.0 == 0 {
            return None;
        }
        let lane = self.0.trailing_zeros() as usize % MAX_WAVE_WIDTH;
        self.0 &= self.0 - 1;
        Some(lane)
    }
}

/// Of the lanes that wait in wave operations, those whose operation completes next. `parked` are
/// the lanes at a barrier.
///
/// Lanes with no mask meet when they have got equally far. If the wave has diverged, those that are
/// furthest behind go first, so that the lanes in a branch or a loop catch up with the others.
///
/// # Safety
/// The waiting lanes must be paused.
pub unsafe fn next_group(block: &Block, waiting: u64, parked: u64) -> Option<u64> {
    let mut chosen: Option<(&Pause, u64)> = None;
    let mut left = waiting;
    while let Some(first) = Lanes(left).next() {
        let (first, mut group) = (&block.pauses[first], left);
        let mask = first.lanes;
        // SAFETY: a paused lane's frames stay as they are, on its stack.
        let lead = |pause: &Pause| unsafe { lead(first, pause) };
        for lane in Lanes(left) {
            let pause = &block.pauses[lane];
            if pause.lanes != mask || (mask == 0 && lead(pause).is_ne()) {
                group &= !(1 << lane);
            }
        }
        left &= !group;
        let is_whole = mask == 0 || group == mask & (waiting | parked);
        if is_whole && chosen.is_none_or(|(other, _)| lead(other).is_lt()) {
            chosen = Some((first, group));
        }
    }
    chosen.map(|(_, group)| group)
}

/// Compares how far two lanes have got: by their frames, outermost first, and then by their lines.
///
/// # Safety
/// Both lanes' frames must be alive.
#[inline(always)]
unsafe fn lead(a: &Pause, b: &Pause) -> Ordering {
    // SAFETY: the caller's promise.
    let frames = |pause: &Pause| unsafe {
        successors(pause.progress.as_ref(), |frame| frame.outer.as_ref())
    };
    let (depth_a, depth_b) = (frames(a).count(), frames(b).count());
    let common = depth_a.min(depth_b);
    let pairs = frames(a).skip(depth_a - common).zip(frames(b).skip(depth_b - common));
    let innermost = depth_b.cmp(&depth_a).then(a.line.cmp(&b.line));
    pairs.fold(innermost, |inner, (a, b)| {
        (a.turn, a.position).cmp(&(b.turn, b.position)).then(inner)
    })
}

/// Publishes what the lanes of `group` have brought.
pub fn exchange(block: &mut Block, group: u64) {
    let mut votes = 0;
    for lane in Lanes(group) {
        let value = block.pauses[lane].value;
        block.values[lane] = value;
        votes |= (value & 1) << lane;
    }
    (block.active, block.votes) = (group, votes);
}
