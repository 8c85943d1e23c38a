use std::ops::RangeBounds;

use crate::engine::copy;
use crate::raw::span::{Span, bytes_of, within};
use crate::{Cause, DeviceArray, Error, Pod, Result, View, ViewMut, raw};

/// Consecutive elements that the device can reach. See [`DeviceArray`] for fills and copies.
pub type DeviceSlice<T> = DeviceArray<T, 1>;

impl<T: Pod> DeviceSlice<T> {
    /// Waits for the work queued so far, and downloads one element.
    #[track_caller]
    pub fn get(&self, index: usize) -> Result<T> {
        self.element(self.range(index..=index)?)
    }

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

    /// Views of `len` elements each, and a shorter one of any that are left.
    #[track_caller]
    pub fn chunks(&self, len: usize) -> Result<impl ExactSizeIterator<Item = View<'_, T>>> {
        Ok(self.chunk_spans(len)?.map(|span| self.part(span)))
    }

    /// [`chunks`](Self::chunks), for writing.
    #[track_caller]
    pub fn chunks_mut(
        &mut self,
        len: usize,
    ) -> Result<impl ExactSizeIterator<Item = ViewMut<'_, T>>> {
        let region = *self.region();
        Ok(self.chunk_spans(len)?.map(move |span| ViewMut::new(region.with(span))))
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

    /// Queues a copy from a slice of any stream or device. The copy follows the earlier work of
    /// both streams, and their later work follows the copy. Between devices, neither side can be
    /// a [`HostBuffer`](crate::HostBuffer).
    #[track_caller]
    pub fn copy_from_peer(&mut self, source: &Self) -> Result<()> {
        self.copy_by(source, copy::copy_between_streams)
    }

    fn range(&self, range: impl RangeBounds<usize>) -> raw::Result<Span> {
        let range = within(range, self.len(), "elements")?;
        let bytes = range.start * size_of::<T>()..range.end * size_of::<T>();
        Ok(self.region().span.block(0..1, bytes))
    }

    #[track_caller]
    fn chunk_spans(&self, len: usize) -> Result<impl ExactSizeIterator<Item = Span> + use<T>> {
        let (span, size) = (self.region().span, size_of::<T>());
        let ranges = Error::of_argument("len", raw::span::chunks(self.len(), len))?;
        Ok(ranges.map(move |range| span.block(0..1, range.start * size..range.end * size)))
    }

    fn packed(&self, rows: usize, cols: usize) -> raw::Result<Span> {
        let len = self.len();
        if rows.checked_mul(cols).ok_or(Cause::TooLarge)? != len {
            let problem = format!("{len} elements are not the size of a {rows} x {cols} matrix");
            return Err(Cause::Shape(problem));
        }
        self.strided(rows, cols, cols)
    }

    fn strided(&self, rows: usize, cols: usize, pitch: usize) -> raw::Result<Span> {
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
