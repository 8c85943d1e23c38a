//! Finds reads of memory that nothing has written.
//!
//! A word's cell shows most writes. The C library's, as by `sincosf`, leave no stamp, so the word must
//! also hold what it began with.

use super::abi::{Region, Stamp};
use super::{Checker, Shadow};
use crate::kernel::failure::{Failure, Outcome};
use crate::memory::{self, POISON};
use crate::status::Status;
use std::ops::Range;
use std::slice;
use std::sync::atomic::{AtomicU8, Ordering};

/// What new shared memory holds at even and odd addresses. It is a NaN in every format, and unlike
/// -1 no kernel is likely to store it.
const SHARED_POISON: [u8; 2] = [0xf5, 0xff];

impl Checker {
    /// A block has come to the declaration of a shared variable.
    pub(super) fn share(&mut self, address: usize, size: usize) -> Outcome {
        // SAFETY: the variable is this block's, and none of its threads is using it yet.
        let bytes = unsafe { slice::from_raw_parts_mut(address as *mut u8, size) };
        (address..).zip(bytes).for_each(|(at, byte)| *byte = SHARED_POISON[at % 2]);
        match self.shared.iter_mut().find(|(region, _)| region.start == address) {
            Some((_, shadow)) => shadow.clear(),
            None => {
                let shadow = Shadow::new(&(address..address + size));
                let shadow = shadow.ok_or_else(Failure::no_room_for_checks)?;
                let region =
                    Region { shared: true, fresh: true, ..Region::plain(address, size, true) };
                self.shared.push((shadow.cover(region), shadow));
            }
        }
        Ok(())
    }

    /// The first word of a read has no stamp of a write.
    pub(super) fn note_unwritten(&mut self, region: Region, read: Range<usize>, stamp: Stamp) {
        if self.unwritten_read.is_none() && is_unwritten(region, &read) {
            let (place, memory) = (self.record().place(stamp), self.locate(region, read.start));
            let message = format!("read at {place} of memory that nothing has written, {memory}");
            self.unwritten_read =
                Some(Failure::new(Status::LAUNCH_FAILURE, Some(stamp.thread()), message));
        }
    }
}

fn is_unwritten(region: Region, read: &Range<usize>) -> bool {
    let start = (read.start & !3).max(region.start);
    let end = read.end.next_multiple_of(4).min(region.start + region.size);
    let is_new = |address: usize| {
        // SAFETY: the address lies in the region, which has a cell for each of its words.
        let (byte, cell) = unsafe {
            let cell = &*region.cells.add(address / 4 - region.start / 4);
            (AtomicU8::from_ptr(address as *mut u8), cell)
        };
        let poison = if region.shared { SHARED_POISON[address % 2] } else { POISON };
        byte.load(Ordering::Relaxed) == poison && cell.write.load(Ordering::Relaxed) == 0
    };
    let is_untouched = |written: Range<usize>| end <= written.start || written.end <= start;
    (start..end).all(is_new)
        && (region.shared || memory::find(start).is_some_and(|it| is_untouched(it.written.span())))
}
