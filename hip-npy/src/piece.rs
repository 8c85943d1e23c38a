use std::fmt;
use std::ops::{Bound, Range, RangeBounds};

use hip_rt::{Cause, DeviceMatrix, Pod, Result, View};

/// Which elements of an array lie side by side. It prints as NumPy's letter, `C` or `F`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Order {
    /// Those of a row: the last index runs fastest.
    C,
    /// Those of a column: the first index runs fastest. NumPy saves a transposed array so.
    Fortran,
}

impl fmt::Display for Order {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(if *self == Self::C { "C" } else { "F" })
    }
}

/// A rectangle of a matrix, or all of it. It holds no elements, but says which to read.
///
/// The elements of a piece keep the matrix's [`Order`], so nothing is transposed on the way: in
/// Fortran order, each row of the device's matrix is a column of the piece.
///
/// ```
/// use hip_npy::{Order, Piece};
///
/// let matrix = Piece::whole(5, 4, Order::C)?;
/// let rows: Vec<_> = matrix.part(1.., ..)?.split(12, usize::MAX).map(|p| p.rows()).collect();
/// assert_eq!(rows, [1..4, 4..5]);
/// # Ok::<(), hip_rt::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Piece {
    /// The rows and columns of the whole matrix.
    matrix: (usize, usize),
    order: Order,
    rows: Range<usize>,
    cols: Range<usize>,
}

impl Piece {
    /// All of a matrix. [`Reader::matrix`](crate::Reader::matrix) gives that of a file.
    ///
    /// # Errors
    ///
    /// If a `usize` cannot count its elements.
    #[track_caller]
    pub fn whole(rows: usize, cols: usize, order: Order) -> Result<Self> {
        if rows.checked_mul(cols).is_none() {
            let problem =
                format!("a {rows} x {cols} matrix is too big: its size overflows 64 bits");
            return Err(Cause::Shape(problem).into());
        }
        Ok(Self { matrix: (rows, cols), order, rows: 0..rows, cols: 0..cols })
    }

    /// Its rows, numbered as in the whole matrix.
    pub fn rows(&self) -> Range<usize> {
        self.rows.clone()
    }

    /// Its columns, numbered as in the whole matrix.
    pub fn cols(&self) -> Range<usize> {
        self.cols.clone()
    }

    /// The order of its elements.
    pub fn order(&self) -> Order {
        self.order
    }

    /// The number of its elements.
    pub fn len(&self) -> usize {
        self.rows.len() * self.cols.len()
    }

    /// Whether it has no elements.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The shape of the row-major matrix that its elements make: its own, or in Fortran order that
    /// of its transpose.
    pub fn stored_shape(&self) -> (usize, usize) {
        self.as_stored(self.rows.len(), self.cols.len())
    }

    /// How many of the whole matrix's elements come before its first.
    pub fn offset(&self) -> usize {
        let (line, start) = self.as_stored(self.rows.start, self.cols.start);
        (line * self.stride()).saturating_add(start)
    }

    /// Some of its rows and columns, numbered as in the whole matrix.
    ///
    /// # Errors
    ///
    /// If they are not all in this piece.
    #[track_caller]
    pub fn part(
        &self,
        rows: impl RangeBounds<usize>,
        cols: impl RangeBounds<usize>,
    ) -> Result<Self> {
        let (rows, cols) =
            (within(rows, &self.rows, "rows")?, within(cols, &self.cols, "columns")?);
        Ok(Self { rows, cols, ..*self })
    }

    /// Cuts it into pieces of at most `max_len` elements and `max_rows` rows, or of one if a limit
    /// is zero.
    ///
    /// They come in bands of rows from the top, and within a band from the left, so the results
    /// for a row are complete before the next band starts. The first is the largest. All are shaped
    /// to keep the reads from a file long. A band with no columns gives one empty piece.
    pub fn split(&self, max_len: usize, max_rows: usize) -> impl Iterator<Item = Self> + use<> {
        let Self { matrix, order, rows, cols } = self.clone();
        let height = match (order, cols.len()) {
            (_, 0) => usize::MAX,
            (Order::C, width) => max_len / width,
            (Order::Fortran, _) => max_len,
        };
        let height = height.min(max_rows).min(rows.len()).max(1);
        let width = (max_len / height).max(1);
        rows.clone().step_by(height).flat_map(move |top| {
            let (band, cols) = (top..rows.end.min(top.saturating_add(height)), cols.clone());
            (0..cols.len().max(1)).step_by(width).map(move |skipped| {
                let left = cols.start + skipped;
                let cols = left..cols.end.min(left.saturating_add(width));
                Self { matrix, order, rows: band.clone(), cols }
            })
        })
    }

    /// The view of this piece in `elements`, which hold the larger piece `outer`.
    ///
    /// # Errors
    ///
    /// If `outer` does not contain this piece, or `elements` lack its stored shape.
    #[track_caller]
    pub fn view_in<'a, T: Pod>(
        &self,
        outer: &Self,
        elements: &'a DeviceMatrix<T>,
    ) -> Result<View<'a, T, 2>> {
        let (held, needed) = ((elements.rows(), elements.cols()), outer.stored_shape());
        if outer.part(self.rows(), self.cols())? != *self {
            return Err(Cause::Shape("the pieces belong to different matrices".into()).into());
        } else if held != needed {
            let problem = format!("a matrix of shape {held:?} cannot hold a piece of {needed:?}");
            return Err(Cause::Shape(problem).into());
        }
        let (top, left) =
            self.as_stored(self.rows.start - outer.rows.start, self.cols.start - outer.cols.start);
        let (height, width) = self.stored_shape();
        elements.block(top..top + height, left..left + width)
    }

    /// Goes through the piece's `elements` on the host in their stored order, and lets `add` put
    /// each into the entry of `totals` for its row. The piece's first row has the first entry.
    ///
    /// # Panics
    ///
    /// If there is not one element for each place, or are fewer totals than rows.
    pub fn fold_rows<T: Copy, A: Copy>(
        &self,
        elements: &[T],
        totals: &mut [A],
        add: impl Fn(&mut A, T),
    ) {
        assert_eq!(elements.len(), self.len(), "the elements are not those of the piece");
        let totals = &mut totals[..self.rows.len()];
        for (index, line) in elements.chunks(self.stored_shape().1.max(1)).enumerate() {
            if self.order == Order::Fortran {
                totals.iter_mut().zip(line).for_each(|(total, &x)| add(total, x));
            } else {
                // A copy can stay in registers.
                let mut total = totals[index];
                for &x in line {
                    add(&mut total, x);
                }
                totals[index] = total;
            }
        }
    }

    /// The elements from the start of one stored line of the whole matrix to that of the next.
    pub(crate) fn stride(&self) -> usize {
        self.as_stored(self.matrix.0, self.matrix.1).1
    }

    pub(crate) fn is_of(&self, whole: &Self) -> bool {
        (self.matrix, self.order) == (whole.matrix, whole.order)
    }

    fn as_stored(&self, of_rows: usize, of_cols: usize) -> (usize, usize) {
        match self.order {
            Order::C => (of_rows, of_cols),
            Order::Fortran => (of_cols, of_rows),
        }
    }
}

fn within(
    range: impl RangeBounds<usize>,
    all: &Range<usize>,
    what: &str,
) -> Result<Range<usize>, Cause> {
    let start = match range.start_bound() {
        Bound::Included(&start) => start as u128,
        Bound::Excluded(&before) => before as u128 + 1,
        Bound::Unbounded => all.start as u128,
    };
    let end = match range.end_bound() {
        Bound::Included(&last) => last as u128 + 1,
        Bound::Excluded(&end) => end as u128,
        Bound::Unbounded => all.end as u128,
    };
    if [all.start as u128, start, end, all.end as u128].is_sorted() {
        return Ok(start as usize..end as usize);
    }
    Err(Cause::Shape(format!("{what} {start}..{end} are not within {all:?}")))
}
