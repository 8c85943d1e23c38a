use std::ops::RangeBounds;

use crate::raw::span::{Span, chunks, within};
use crate::{DeviceArray, Error, Pod, Result, View, ViewMut, raw};

/// A row-major matrix that the device can reach, whose rows may have gaps between them. See
/// [`DeviceArray`] for fills and copies, which skip the gaps.
///
/// ```
/// let stream = hip_rt::Device::new(0)?.stream()?;
/// let mut matrix = stream.zeros_2d::<u8>(3, 3)?;
/// matrix.block_mut(1.., 1..)?.copy_from_host(&[1, 2, 3, 4])?;
/// assert_eq!(matrix.block(.., 2..)?.to_vec()?, [0, 2, 4]);
/// # Ok::<(), hip_rt::Error>(())
/// ```
pub type DeviceMatrix<T> = DeviceArray<T, 2>;

impl<T: Pod> DeviceMatrix<T> {
    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.region().span.rows
    }

    /// The number of columns.
    pub fn cols(&self) -> usize {
        self.region().span.width / size_of::<T>()
    }

    /// The elements from the start of one row to the start of the next.
    pub fn pitch(&self) -> usize {
        self.region().span.pitch / size_of::<T>()
    }

    /// Waits for the work queued so far, and downloads one element.
    #[track_caller]
    pub fn get(&self, row: usize, col: usize) -> Result<T> {
        self.element(self.ranges(row..=row, col..=col)?)
    }

    /// A view of all elements, row after row, if the rows have no gaps between them.
    pub fn as_slice(&self) -> Option<View<'_, T>> {
        Some(self.part(self.region().span.as_line()?))
    }

    /// [`as_slice`](Self::as_slice), for writing.
    pub fn as_slice_mut(&mut self) -> Option<ViewMut<'_, T>> {
        Some(self.part_mut(self.region().span.as_line()?))
    }

    /// A view of some rows and columns.
    #[track_caller]
    pub fn block(
        &self,
        rows: impl RangeBounds<usize>,
        cols: impl RangeBounds<usize>,
    ) -> Result<View<'_, T, 2>> {
        Ok(self.part(self.ranges(rows, cols)?))
    }

    /// [`block`](Self::block), for writing.
    #[track_caller]
    pub fn block_mut(
        &mut self,
        rows: impl RangeBounds<usize>,
        cols: impl RangeBounds<usize>,
    ) -> Result<ViewMut<'_, T, 2>> {
        Ok(self.part_mut(self.ranges(rows, cols)?))
    }

    /// A view of one row.
    #[track_caller]
    pub fn row(&self, row: usize) -> Result<View<'_, T>> {
        Ok(self.part(self.ranges(row..=row, ..)?))
    }

    /// [`row`](Self::row), for writing.
    #[track_caller]
    pub fn row_mut(&mut self, row: usize) -> Result<ViewMut<'_, T>> {
        Ok(self.part_mut(self.ranges(row..=row, ..)?))
    }

    /// Views of the rows before `row` and of the rest.
    #[track_caller]
    pub fn split_rows_mut(&mut self, row: usize) -> Result<(ViewMut<'_, T, 2>, ViewMut<'_, T, 2>)> {
        Ok(self.split(self.ranges(..row, ..)?, self.ranges(row.., ..)?))
    }

    /// Views of the columns before `col` and of the rest.
    #[track_caller]
    pub fn split_cols_mut(&mut self, col: usize) -> Result<(ViewMut<'_, T, 2>, ViewMut<'_, T, 2>)> {
        Ok(self.split(self.ranges(.., ..col)?, self.ranges(.., col..)?))
    }

    /// Views of `rows` rows each, and a shorter one of any that are left.
    #[track_caller]
    pub fn row_chunks(&self, rows: usize) -> Result<impl ExactSizeIterator<Item = View<'_, T, 2>>> {
        let ranges = Error::of_argument("rows", chunks(self.rows(), rows))?;
        Ok(ranges.map(|rows| self.part(self.region().span.row_block(rows))))
    }

    /// [`row_chunks`](Self::row_chunks), for writing.
    #[track_caller]
    pub fn row_chunks_mut(
        &mut self,
        rows: usize,
    ) -> Result<impl ExactSizeIterator<Item = ViewMut<'_, T, 2>>> {
        let (region, ranges) =
            (*self.region(), Error::of_argument("rows", chunks(self.rows(), rows))?);
        Ok(ranges.map(move |rows| ViewMut::new(region.with(region.span.row_block(rows)))))
    }

    fn ranges(
        &self,
        rows: impl RangeBounds<usize>,
        cols: impl RangeBounds<usize>,
    ) -> raw::Result<Span> {
        let rows = within(rows, self.rows(), "rows")?;
        let cols = within(cols, self.cols(), "columns")?;
        Ok(self.region().span.block(rows, cols.start * size_of::<T>()..cols.end * size_of::<T>()))
    }
}
