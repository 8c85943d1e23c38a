//! The geometry of memory: rows of bytes, a pitch apart.

use std::ffi::c_void;
use std::ops::{Bound, Range, RangeBounds};

use super::cause::{Cause, Result};

/// `rows` runs of `width` bytes. It owns nothing, and never reads what it describes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Span {
    pub address: *mut c_void,
    pub width: usize,
    pub rows: usize,
    /// From the start of a row to the start of the next; at least `width`.
    pub pitch: usize,
}

// SAFETY: a span is only numbers.
unsafe impl Send for Span {}
// SAFETY: as above.
unsafe impl Sync for Span {}

impl Span {
    pub fn line(address: *mut c_void, bytes: usize) -> Self {
        Self { address, width: bytes, rows: 1, pitch: bytes }
    }

    /// The same shape at another address, with no gaps.
    pub fn packed_at(self, address: *mut c_void) -> Self {
        Self { address, pitch: self.width, ..self }
    }

    pub fn bytes(self) -> usize {
        self.width * self.rows
    }

    /// The same bytes as one row, if there are no gaps.
    pub fn as_line(self) -> Option<Self> {
        (self.rows <= 1 || self.pitch == self.width || self.width == 0)
            .then(|| Self::line(self.address, self.bytes()))
    }

    /// A part, whose ranges the caller has checked.
    pub fn block(self, rows: Range<usize>, bytes: Range<usize>) -> Self {
        // An empty part can start past the end, at an offset that means nothing.
        let offset = if rows.is_empty() { 0 } else { rows.start * self.pitch + bytes.start };
        let address = self.address.wrapping_byte_add(offset);
        Self { address, width: bytes.len(), rows: rows.len(), pitch: self.pitch }
    }

    pub fn row_block(self, rows: Range<usize>) -> Self {
        self.block(rows, 0..self.width)
    }

    /// Whether the two may share a byte. It is exact for lines, and for blocks of one matrix.
    pub fn overlaps(self, other: Self) -> bool {
        let (low, high) = if self.address <= other.address { (self, other) } else { (other, self) };
        let distance = high.address.addr() - low.address.addr();
        if low.bytes() == 0 || high.bytes() == 0 || distance >= low.extent() {
            return false;
        }
        if low.rows == 1 || (high.rows > 1 && high.pitch != low.pitch) {
            return true;
        }
        let column = distance % low.pitch;
        column < low.width || column + high.width > low.pitch
    }

    /// From the first byte to the end of the last, for a span that is not empty.
    fn extent(self) -> usize {
        (self.rows - 1) * self.pitch + self.width
    }
}

/// The size of `len` elements, if an allocation can have it.
pub fn bytes_of<T>(len: usize) -> Result<usize> {
    const {
        assert!(size_of::<T>() > 0, "elements cannot be zero-sized");
        assert!(align_of::<T>() <= 256, "HIP aligns memory to no more than 256 bytes");
    }
    len.checked_mul(size_of::<T>())
        .filter(|&bytes| isize::try_from(bytes).is_ok())
        .ok_or(Cause::TooLarge)
}

/// Checks that each row is aligned for `T`, and holds a whole number of them.
pub fn whole_elements<T>(span: Span) -> Result<Span> {
    let size = bytes_of::<T>(1)?;
    if span.rows > 1 && span.pitch % size != 0 {
        let (pitch, element) = (span.pitch, std::any::type_name::<T>());
        return Err(Cause::Shape(format!("a pitch of {pitch} bytes is not whole {element}s")));
    }
    if span.width % size == 0 && span.address.cast::<T>().is_aligned() {
        return Ok(Span { pitch: span.pitch / size * size, ..span });
    }
    let (bytes, address, element) = (span.width, span.address, std::any::type_name::<T>());
    Err(Cause::Shape(format!("{bytes} bytes at {address:p} are not whole, aligned {element}s")))
}

/// Checks a range against `len` things called `what`.
pub fn within(range: impl RangeBounds<usize>, len: usize, what: &str) -> Result<Range<usize>> {
    let start = match range.start_bound() {
        Bound::Included(&start) => start as u128,
        Bound::Excluded(&start) => start as u128 + 1,
        Bound::Unbounded => 0,
    };
    let end = match range.end_bound() {
        Bound::Included(&end) => end as u128 + 1,
        Bound::Excluded(&end) => end as u128,
        Bound::Unbounded => len as u128,
    };
    if start > end || end > len as u128 {
        let problem = format!("the range {start}..{end} is out of bounds for {len} {what}");
        return Err(Cause::Shape(problem));
    }
    Ok(start as usize..end as usize)
}

/// Cuts `0..total` into ranges of `len`, and a shorter last one.
pub fn chunks(total: usize, len: usize) -> Result<impl ExactSizeIterator<Item = Range<usize>>> {
    if len == 0 {
        return Err(Cause::Shape("a chunk cannot be empty".into()));
    }
    Ok((0..total).step_by(len).map(move |start| start..total.min(start.saturating_add(len))))
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::ptr;

    use super::*;

    fn covered(span: Span) -> HashSet<usize> {
        let starts = (0..span.rows).map(|row| span.address.addr() + row * span.pitch);
        starts.flat_map(|start| start..start + span.width).collect()
    }

    fn range(random: &mut fastrand::Rng, len: usize) -> Range<usize> {
        let start = random.usize(..=len);
        start..random.usize(start..=len)
    }

    #[test]
    fn overlap_is_exact_within_a_matrix_and_never_missed_elsewhere() {
        let random = &mut fastrand::Rng::with_seed(1);
        for _ in 0..20_000 {
            let pitches = [random.usize(1..7), random.usize(1..7)];
            let starts = [64, 64 + random.usize(..2) * random.usize(..9)];
            let [a, b] = [0, 1].map(|i| {
                let (address, pitch) = (ptr::without_provenance_mut(starts[i]), pitches[i]);
                Span { address, width: pitch, rows: 5, pitch }
                    .block(range(random, 5), range(random, pitch))
            });
            let shared = !covered(a).is_disjoint(&covered(b));
            let one_matrix = pitches[0] == pitches[1] && starts[0] == starts[1];
            if shared || one_matrix {
                assert_eq!(a.overlaps(b), shared, "{a:?} {b:?}");
            }
        }
    }

    #[test]
    fn ranges_do_not_wrap() {
        assert_eq!(within(2..=4, 5, "rows").unwrap(), 2..5);
        assert!(within(..=usize::MAX, usize::MAX, "rows").is_err());
        assert!(within((Bound::Excluded(usize::MAX), Bound::Unbounded), 5, "rows").is_err());
        assert!(within(6.., 5, "rows").is_err());
    }
}
