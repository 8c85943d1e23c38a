use std::ops::RangeBounds;

use crate::error::Step;
use crate::region::Access;
use crate::span::{Span, bytes_of, within};
use crate::{Cause, DeviceArray, Pod, Result, Stream, View, ViewMut, copy};

/// Consecutive elements that the device can reach. See [`DeviceArray`] for fills and copies.
pub type DeviceSlice<T> = DeviceArray<T, 1>;

impl<T: Pod> DeviceSlice<T> {
    /// A view of a range of elements.
    #[track_caller]
    pub fn slice(&self, range: impl RangeBounds<usize>) -> Result<View<'_, T>> {
        Ok(self.part(self.range(range)?))
    }

    /// [`slice`](Self::slice), for writing.
    #[track_caller]
    pub fn slice_mut(&mut self, range: impl RangeBounds<usize>) -> Result<ViewMut<'_, T>> {
        Ok(self.part_mut(self.range(range)?))
    }

    /// Views of the elements before `middle` and of the rest.
    #[track_caller]
    pub fn split_at_mut(&mut self, middle: usize) -> Result<(ViewMut<'_, T>, ViewMut<'_, T>)> {
        Ok(self.split(self.range(..middle)?, self.range(middle..)?))
    }

    /// A view of all elements as a row-major matrix.
    #[track_caller]
    pub fn matrix(&self, rows: usize, cols: usize) -> Result<View<'_, T, 2>> {
        Ok(self.part(self.packed(rows, cols)?))
    }

    /// [`matrix`](Self::matrix), for writing.
    #[track_caller]
    pub fn matrix_mut(&mut self, rows: usize, cols: usize) -> Result<ViewMut<'_, T, 2>> {
        Ok(self.part_mut(self.packed(rows, cols)?))
    }

    /// A view as a matrix whose rows start `pitch` elements apart. Elements may be left over.
    #[track_caller]
    pub fn pitched(&self, rows: usize, cols: usize, pitch: usize) -> Result<View<'_, T, 2>> {
        Ok(self.part(self.strided(rows, cols, pitch)?))
    }

    /// [`pitched`](Self::pitched), for writing.
    #[track_caller]
    pub fn pitched_mut(
        &mut self,
        rows: usize,
        cols: usize,
        pitch: usize,
    ) -> Result<ViewMut<'_, T, 2>> {
        Ok(self.part_mut(self.strided(rows, cols, pitch)?))
    }

    /// A view of the same bytes as another type, whose size and alignment they must fit.
    #[track_caller]
    pub fn cast<U: Pod>(&self) -> Result<View<'_, U>> {
        Ok(self.part(whole_elements::<U>(self.region().span)?))
    }

    /// [`cast`](Self::cast), for writing.
    #[track_caller]
    pub fn cast_mut<U: Pod>(&mut self) -> Result<ViewMut<'_, U>> {
        Ok(self.part_mut(whole_elements::<U>(self.region().span)?))
    }

    /// Queues a copy from a slice of any stream or device. The copy follows the earlier work of
    /// both streams, and their later work follows the copy. Between devices, neither side can be
    /// a [`HostBuffer`](crate::HostBuffer).
    #[track_caller]
    pub fn copy_from_peer(&mut self, source: &Self) -> Result<()> {
        if self.stream() == source.stream() {
            return self.copy_from(source);
        }
        self.must_match(source)?;
        let (to, from) = (self.region(), source.region());
        if to.allocation().host().or(from.allocation().host()).is_some() {
            from.stream().device().must_be(to.stream().device())?;
        }
        let sides =
            [(to.stream(), [to.used(Access::Write)]), (from.stream(), [from.used(Access::Read)])];
        Ok(Stream::submit_pair(sides, |writer, reader| {
            writer.follow(reader)?;
            // SAFETY: the lengths match, and the copy is ordered on both streams.
            let copied =
                unsafe { copy::peer(writer.handle, to.into(), from.into(), reader.handle.device) };
            copied.and(reader.follow(writer))
        })?)
    }

    fn range(&self, range: impl RangeBounds<usize>) -> Step<Span> {
        let range = within(range, self.len(), "elements")?;
        let bytes = range.start * size_of::<T>()..range.end * size_of::<T>();
        Ok(self.region().span.block(0..1, bytes))
    }

    fn packed(&self, rows: usize, cols: usize) -> Step<Span> {
        let len = self.len();
        if rows.checked_mul(cols).ok_or(Cause::TooLarge)? != len {
            let problem = format!("{len} elements are not the size of a {rows} x {cols} matrix");
            return Err(Cause::Shape(problem));
        }
        self.strided(rows, cols, cols)
    }

    fn strided(&self, rows: usize, cols: usize, pitch: usize) -> Step<Span> {
        let len = self.len();
        let needed = match rows.checked_sub(1) {
            Some(last) => last.checked_mul(pitch).and_then(|start| start.checked_add(cols)),
            None => Some(0),
        };
        if pitch < cols || needed.ok_or(Cause::TooLarge)? > len {
            return Err(Cause::Shape(format!(
                "a {rows} x {cols} matrix with a pitch of {pitch} does not fit in {len} elements"
            )));
        }
        let address = self.region().span.address;
        Ok(Span { address, width: bytes_of::<T>(cols)?, rows, pitch: bytes_of::<T>(pitch)? })
    }
}

/// Checks that a line of bytes is aligned for `T`, and holds a whole number of them.
pub(crate) fn whole_elements<T>(span: Span) -> Step<Span> {
    let size = bytes_of::<T>(1)?;
    if span.width % size == 0 && span.address.cast::<T>().is_aligned() {
        return Ok(span);
    }
    let (bytes, address, element) = (span.width, span.address, std::any::type_name::<T>());
    Err(Cause::Shape(format!("{bytes} bytes at {address:p} are not whole, aligned {element}s")))
}
