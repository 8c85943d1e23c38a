use crate::settings::page_size;
use std::ops::Range;
use std::{io, ptr, slice};

/// New memory holds this byte. It makes a NaN in every floating-point format.
pub const POISON: u8 = 0xff;

const GUARD: usize = 64 << 10;
const HUGE_PAGE: usize = 2 << 20;
const ANONYMOUS: i32 = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS;

/// Pages for one allocation, laid out as guard, margin, data, margin, guard.
///
/// Touching a guard faults. The margins fill the rest of the data's pages, and hold a pattern that
/// shows a write afterwards. The data lies as close to the second guard as its alignment allows.
pub struct Mapping {
    pub whole: Range<usize>,
    pub data: Range<usize>,
}

impl Mapping {
    /// `len` must be far below `usize::MAX`.
    pub fn new(len: usize, alignment: usize) -> io::Result<Self> {
        let usable = len.next_multiple_of(page_size());
        let total = usable + 2 * GUARD;
        // SAFETY: the system chooses the address, so no other memory is affected.
        let base = unsafe { libc::mmap(ptr::null_mut(), total, libc::PROT_NONE, ANONYMOUS, -1, 0) };
        if base == libc::MAP_FAILED {
            return Err(io::Error::last_os_error());
        }
        let whole = base as usize..base as usize + total;
        let start = whole.end - GUARD - len.next_multiple_of(alignment);
        let mapping = Self { whole, data: start..start + len };

        let pages = (mapping.whole.start + GUARD) as *mut libc::c_void;
        // SAFETY: the pages lie in the new mapping, and are written only once they are writable.
        unsafe {
            if libc::mprotect(pages, usable, libc::PROT_READ | libc::PROT_WRITE) != 0 {
                return Err(io::Error::last_os_error());
            }
            if usable >= HUGE_PAGE {
                libc::madvise(pages, usable, libc::MADV_HUGEPAGE);
            }
            slice::from_raw_parts_mut(pages.cast(), (start - pages as usize) / 4 + 1)
                .fill(mapping.pattern());
            let tail = mapping.data.end & !3;
            slice::from_raw_parts_mut(tail as *mut u32, (mapping.whole.end - GUARD - tail) / 4)
                .fill(mapping.pattern());
            ptr::write_bytes(start as *mut u8, POISON, len);
        }
        Ok(mapping)
    }

    /// A signalling NaN, which arithmetic changes. It differs between neighbouring allocations, so
    /// that copying one margin to another shows too.
    fn pattern(&self) -> u32 {
        let hash = ((self.whole.start >> 12) as u32).wrapping_mul(0x9e37_79b9) >> 10;
        0x7f81_0101 | hash
    }

    /// The first overwritten byte in a margin.
    ///
    /// # Safety
    /// The mapping must not be revoked.
    pub unsafe fn damage(&self) -> Option<usize> {
        let pattern = self.pattern().to_ne_bytes();
        let margins =
            [self.data.end..self.whole.end - GUARD, self.whole.start + GUARD..self.data.start];
        margins.into_iter().find_map(|margin| {
            // SAFETY: the margin is readable, and no correct program writes it.
            let bytes = unsafe { slice::from_raw_parts(margin.start as *const u8, margin.len()) };
            // Where the bytes repeat, the first four speak for all.
            let repeats = bytes.len() > 4 && bytes[4..] == bytes[..bytes.len() - 4];
            let suspects = if repeats { &bytes[..4] } else { bytes };
            let mut suspects = margin.zip(suspects);
            suspects.find(|&(at, &byte)| byte != pattern[at % 4]).map(|(at, _)| at)
        })
    }

    /// Gives the pages back but keeps their addresses, so that any later use faults.
    pub fn revoke(&self) {
        let (base, flags) = (self.whole.start as *mut _, ANONYMOUS | libc::MAP_FIXED);
        // SAFETY: this replaces only pages that the mapping owns.
        unsafe { libc::mmap(base, self.whole.len(), libc::PROT_NONE, flags, -1, 0) };
    }
}

impl Drop for Mapping {
    fn drop(&mut self) {
        // SAFETY: the mapping owns these pages.
        unsafe { libc::munmap(self.whole.start as *mut _, self.whole.len()) };
    }
}
