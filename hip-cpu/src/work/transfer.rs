use crate::fault::{self, report};
use crate::memory::{self, Allocation, Kind};
use crate::status::{Result, Status};
use std::ptr;
use std::sync::Arc;

/// Rows of memory that a transfer reads or writes.
pub struct Region {
    start: usize,
    pitch: usize,
    /// `None` for pageable memory.
    owner: Option<Arc<Allocation>>,
}

impl Region {
    /// Checks that `height` rows of `width` bytes lie in one live allocation, or in none. Neither
    /// number may be zero.
    pub fn new(start: usize, pitch: usize, (width, height): (usize, usize)) -> Result<Self> {
        Status::INVALID_PITCH.unless(width <= pitch)?;
        let span = (height - 1).checked_mul(pitch).and_then(|rows| rows.checked_add(width));
        let end = span.and_then(|span| start.checked_add(span)).filter(|_| start != 0);
        let end = end.ok_or(Status::INVALID_VALUE)?;
        let owner = memory::find(start);
        if let Some(owner) = &owner {
            if owner.is_freed() {
                report(format_args!("copy or fill: {}", owner.locate(start)));
                return Err(Status::INVALID_VALUE);
            }
            Status::INVALID_VALUE.unless(owner.data.start <= start && end <= owner.data.end)?;
        }
        Ok(Self { start, pitch, owner })
    }

    pub fn kind(&self) -> Option<Kind> {
        self.owner.as_ref().map(|owner| owner.kind)
    }

    fn row(&self, index: usize) -> *mut u8 {
        (self.start + index * self.pitch) as *mut u8
    }

    /// Keeps the memory from being freed. It is a fault if that has happened since it was queued.
    fn hold(&self) -> Option<impl Sized + '_> {
        let Some(owner) = &self.owner else {
            return Some(None);
        };
        let held = owner.hold();
        if held.is_none() {
            let place = owner.locate(self.start);
            fault::raise(Status::ILLEGAL_ADDRESS, format_args!("queued copy or fill: {place}"));
        }
        held.map(Some)
    }
}

pub enum Source {
    Memory(Region),
    Byte(u8),
    Word(u32),
}

/// A copy or a fill.
pub struct Transfer {
    to: Region,
    from: Source,
    width: usize,
    height: usize,
}

impl Transfer {
    /// # Safety
    /// The regions must have been made for this shape, and pageable ones must be valid whenever
    /// the transfer runs.
    pub unsafe fn new(to: Region, from: Source, (width, height): (usize, usize)) -> Result<Self> {
        Status::INVALID_VALUE.unless(to.kind() != Some(Kind::Variable { writable: false }))?;
        Ok(Self { to, from, width, height })
    }

    /// The kinds of memory that it uses, with `None` for pageable memory.
    pub fn kinds(&self) -> [Option<Kind>; 2] {
        match &self.from {
            Source::Memory(from) => [self.to.kind(), from.kind()],
            Source::Byte(_) | Source::Word(_) => [self.to.kind(); 2],
        }
    }

    pub(super) fn run(&self) {
        let source = match &self.from {
            Source::Memory(from) => from,
            Source::Byte(_) | Source::Word(_) => &self.to,
        };
        let Some(_held) = self.to.hold().zip(source.hold()) else {
            return;
        };
        if let Some(owner) = &self.to.owner {
            owner.written.add(self.to.start..self.to.row(self.height - 1) as usize + self.width);
        }
        for row in 0..self.height {
            let to = self.to.row(row);
            // SAFETY: the rows lie in allocations that are held, or `new`'s caller vouched for them.
            unsafe {
                match &self.from {
                    Source::Memory(from) => ptr::copy(from.row(row), to, self.width),
                    Source::Byte(byte) => ptr::write_bytes(to, *byte, self.width),
                    Source::Word(word) => fill_words(to, *word, self.width),
                }
            }
        }
    }
}

/// Fills by doubling, which is quick in a build without optimisation too.
///
/// # Safety
/// `to` must be valid for `len` bytes, and `len` at least 4.
unsafe fn fill_words(to: *mut u8, word: u32, len: usize) {
    const CACHED: usize = 16 << 10;
    // SAFETY: each write stays below `len`, and each copy reads bytes that are filled already.
    unsafe {
        to.cast::<u32>().write_unaligned(word);
        let mut filled = 4;
        while filled < len {
            let step = filled.min(CACHED).min(len - filled);
            ptr::copy_nonoverlapping(to, to.add(filled), step);
            filled += step;
        }
    }
}
