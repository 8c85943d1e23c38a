//! Judges two accesses to one word that no barrier and no wave operation orders.

use super::Checker;
use super::abi::{Region, Stamp};
use crate::kernel::failure::{Failure, Outcome};
use crate::status::Status;
use std::ptr;
use std::sync::atomic::{AtomicU8, Ordering};

#[derive(Clone, Copy)]
pub struct Touch {
    pub stamp: Stamp,
    pub writes: bool,
}

/// A store that is a race unless it leaves a byte as it was.
pub struct Doubt {
    region: Region,
    address: usize,
    before: u8,
    touches: [Touch; 2],
}

impl Checker {
    /// `touches` are the running thread's access, which is yet to be made, and the earlier one.
    pub(super) fn conflict(&mut self, region: Region, word: usize, touches: [Touch; 2]) -> Outcome {
        let [now, earlier] = touches;
        if self.is_handed_over(region, earlier) {
            return Ok(());
        }
        if !now.writes {
            return Err(self.race(region, word, touches));
        }
        let bytes = now.stamp.common_bytes(earlier.stamp).map(|byte| word + byte);
        if region.shared || !self.is_being_stored(word) {
            let doubt = |address| Doubt { region, address, before: load(address), touches };
            self.doubts.extend(bytes.map(doubt));
        }
        self.checks.has_doubts = true;
        Ok(())
    }

    /// Looks at what the stores in doubt have done.
    pub(super) fn settle(&mut self) -> Outcome {
        self.checks.has_doubts = false;
        let changed = self.doubts.iter().find(|it| load(it.address) != it.before);
        let race = changed.map(|it| self.race(it.region, it.address & !3, it.touches));
        self.doubts.clear();
        race.map_or(Ok(()), Err)
    }

    /// Whether the earlier thread went on to a fence or an atomic, and this one has since read an
    /// atomic. It need not be the same one, so this errs towards silence.
    fn is_handed_over(&self, region: Region, earlier: Touch) -> bool {
        let (record, checks, block) = (self.record(), &self.checks, self.block());
        let (other_block, tick) = record.split(earlier.stamp);
        let signals = &record.signals[other_block];
        if earlier.stamp.is_atomic() && !region.shared && checks.has_acquired {
            return true;
        }
        if ptr::eq(signals, checks.signals) {
            let wave = |thread: u32| (thread / block.wave_width) as usize;
            let released = checks.released[wave(earlier.stamp.thread())];
            return tick < released && tick + 1 < checks.acquired[wave(block.thread)];
        }
        let signal = if earlier.writes { &signals.released } else { &signals.signalled };
        let ticks = signal.load(Ordering::Acquire).max(signals.released.load(Ordering::Acquire));
        checks.has_acquired && tick < ticks.into()
    }

    /// Whether another worker has stamped `word`, and may not have stored to it yet.
    fn is_being_stored(&self, word: usize) -> bool {
        let mut others =
            self.record().stores().iter().filter(|it| !ptr::eq(*it, self.checks.store));
        others.any(|it| {
            it.start.load(Ordering::Acquire) < word + 4 && word < it.end.load(Ordering::Acquire)
        })
    }

    fn race(&self, region: Region, word: usize, [now, earlier]: [Touch; 2]) -> Box<Failure> {
        let (record, shape) = (self.record(), self.launch().shape);
        let describe = |Touch { stamp, writes }| {
            let kind = match writes {
                true if stamp.is_atomic() => "atomic or volatile write",
                true => "write",
                false => "read",
            };
            format!("{kind} at {}", record.place(stamp))
        };
        let (block, _) = record.split(earlier.stamp);
        let thread = shape.block.point(earlier.stamp.thread().into());
        let wave = |touch: Touch| touch.stamp.thread() / self.block().wave_width;
        let (other, missing) = match () {
            _ if block != record.split(now.stamp).0 => (
                format!("block {}, thread {thread}", shape.grid.point(block as u64)),
                "fence and atomic",
            ),
            _ if wave(now) == wave(earlier) => {
                (format!("thread {thread} of the same wave"), "barrier or wave operation")
            }
            _ => (format!("thread {thread}"), "barrier"),
        };
        let message = format!(
            "race: no {missing} between its {} and the {} by {other}, {}",
            describe(now),
            describe(earlier),
            self.locate(region, word.max(region.start)),
        );
        Failure::new(Status::LAUNCH_FAILURE, Some(now.stamp.thread()), message)
    }
}

fn load(address: usize) -> u8 {
    // SAFETY: the address lies in a region of the running kernel.
    unsafe { AtomicU8::from_ptr(address as *mut u8) }.load(Ordering::Acquire)
}
