use super::abi::{Cell, EPOCH_SHIFT, LAST_EPOCH, Region, TIME_SHIFT};
use super::zeroed::Zeroed;
use crate::memory::Allocation;
use std::mem;
use std::ops::Range;

/// A cell for each word of some memory. One launch uses it at a time.
pub struct Shadow {
    cells: Zeroed<Cell>,
    first_word: usize,
    /// Counts the launches, so that the cells need no clearing between them.
    epoch: u64,
}

/// An allocation's shadow between launches.
#[derive(Default)]
pub enum Kept {
    #[default]
    NoneYet,
    Here(Shadow),
    InUse,
}

impl Shadow {
    /// Goes on with the allocation's own, if that is free and has epochs left. `None` if the system
    /// has no room.
    pub fn take(allocation: &Allocation) -> Option<Self> {
        let kept = mem::replace(&mut *allocation.shadow.lock(), Kept::InUse);
        match kept {
            Kept::Here(old) if old.epoch < LAST_EPOCH => {
                return Some(Self { epoch: old.epoch + 1, ..old });
            }
            Kept::NoneYet => {}
            // New cells do not know what other launches wrote.
            _ => allocation.written.add(allocation.data.clone()),
        }
        Self::new(&allocation.data)
    }

    /// `None` if the system has no room.
    pub fn new(memory: &Range<usize>) -> Option<Self> {
        let first_word = memory.start / 4;
        // SAFETY: a cell holds two numbers.
        let cells = unsafe { Zeroed::new(memory.end.div_ceil(4) - first_word) }?;
        Some(Self { cells, first_word, epoch: 1 })
    }

    /// Gives `region`, which lies in this memory, its cells.
    pub fn cover(&self, region: Region) -> Region {
        let cells = self.cells[region.start / 4 - self.first_word..].as_ptr();
        Region { cells, epoch: self.epoch << EPOCH_SHIFT << TIME_SHIFT, ..region }
    }

    pub fn clear(&mut self) {
        // SAFETY: zeros are valid cells, and no kernel runs on them meanwhile.
        unsafe { self.cells.as_ptr().cast_mut().write_bytes(0, self.cells.len()) };
    }
}
