//! The buffers and views that a launch passes, which only hip-rt knows.

use super::abi::Region;
use std::cell::Cell;
use std::fmt;

/// `rows` runs of `width` bytes, whose starts are `pitch` bytes apart.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Array {
    start: usize,
    width: usize,
    pitch: usize,
    rows: usize,
    writable: bool,
}

thread_local! {
    static NEXT: Cell<Vec<Array>> = const { Cell::new(Vec::new()) };
}

/// Gives the arrays of this thread's next launch. Its kernel may then use no other part of their
/// allocations.
#[unsafe(no_mangle)]
unsafe extern "C" fn hipCpuDescribeArrays(arrays: *const Array, count: usize) {
    // SAFETY: the caller passes this many, or none.
    let arrays = (0..count).map(|index| unsafe { *arrays.add(index) });
    _ = NEXT.try_with(|next| next.set(arrays.collect()));
}

impl Array {
    pub fn take_described() -> Vec<Self> {
        NEXT.try_with(Cell::take).unwrap_or_default()
    }

    pub fn region(&self) -> Region {
        let size = self.rows.checked_sub(1).map_or(0, |before| before * self.pitch + self.width);
        let pitch = if self.has_gaps() { self.pitch } else { 0 };
        Region { pitch, width: self.width, ..Region::plain(self.start, size, self.writable) }
    }

    fn has_gaps(&self) -> bool {
        self.rows > 1 && self.pitch > self.width
    }
}

impl fmt::Display for Array {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { start, width, pitch, rows, .. } = self;
        match self.has_gaps() {
            true => write!(f, "{rows} rows of {width} bytes, {pitch} apart,")?,
            false => write!(f, "{} bytes", self.region().size)?,
        }
        write!(f, " of device memory at {start:#x}")
    }
}
