//! Cuts a matrix into pieces of bounded size.

use std::ops::Range;

/// The most rows in one piece. It bounds the host's memory for sums, however tall the matrix is.
pub const MAX_ROWS: usize = 1 << 20;

/// The size of a matrix and the order of its elements.
#[derive(Clone, Copy)]
pub struct Shape {
    pub rows: usize,
    pub cols: usize,
    /// Whether the elements of a column, not those of a row, lie side by side.
    pub fortran: bool,
}

/// A rectangle of a matrix. It keeps the matrix's order, so its lines are rows or columns.
#[derive(Clone)]
pub struct Piece {
    pub matrix: Shape,
    pub rows: Range<usize>,
    pub cols: Range<usize>,
}

impl Piece {
    pub fn len(&self) -> usize {
        self.rows.len() * self.cols.len()
    }

    /// The number of lines, and the length of each.
    pub fn lines(&self) -> (usize, usize) {
        match self.matrix.fortran {
            false => (self.rows.len(), self.cols.len()),
            true => (self.cols.len(), self.rows.len()),
        }
    }

    /// The distance between two lines in the matrix.
    pub fn stride(&self) -> usize {
        if self.matrix.fortran { self.matrix.rows } else { self.matrix.cols }
    }

    /// Where the piece's element `index` lies in the matrix.
    pub fn position(&self, index: usize) -> usize {
        let (first_line, start) = match self.matrix.fortran {
            false => (self.rows.start, self.cols.start),
            true => (self.cols.start, self.rows.start),
        };
        let length = self.lines().1.max(1);
        (first_line + index / length) * self.stride() + start + index % length
    }

    /// Folds `elements`, the piece's from `index` on, into the `totals` of their rows.
    pub fn fold_rows<T: Copy, A: Copy>(
        &self,
        mut index: usize,
        mut elements: &[T],
        totals: &mut [A],
        add: impl Fn(&mut A, T),
    ) {
        let length = self.lines().1;
        while !elements.is_empty() {
            let (line, at) = (index / length, index % length);
            let run;
            (run, elements) = elements.split_at(elements.len().min(length - at));
            index += run.len();
            if self.matrix.fortran {
                totals[at..].iter_mut().zip(run).for_each(|(total, &x)| add(total, x));
            } else {
                // A copy can stay in registers.
                let mut total = totals[line];
                for &x in run {
                    add(&mut total, x);
                }
                totals[line] = total;
            }
        }
    }

    pub fn ends_rows(&self) -> bool {
        self.cols.end == self.matrix.cols
    }

    pub fn has_whole_rows(&self) -> bool {
        self.cols.start == 0 && self.ends_rows()
    }
}

impl Shape {
    /// Cuts `rows` into bands, and each band from left to right into pieces, any two of which fit
    /// in `room` elements. The first piece is the largest. All keep the reads from a file long.
    pub fn pieces(self, rows: Range<usize>, room: usize) -> impl Iterator<Item = Piece> {
        let fits_whole = rows.len() <= MAX_ROWS && rows.len() * self.cols <= room;
        let limit = if fits_whole { room } else { room / 2 };
        let height = if self.fortran { limit } else { limit / self.cols.max(1) };
        let height = height.min(rows.len()).clamp(1, MAX_ROWS);
        let width = (limit / height).max(1);
        rows.clone().step_by(height).flat_map(move |top| {
            let band = top..rows.end.min(top.saturating_add(height));
            // A band with no columns still has sums, so it gets one empty piece.
            (0..self.cols.max(1)).step_by(width).map(move |left| Piece {
                matrix: self,
                rows: band.clone(),
                cols: left..self.cols.min(left.saturating_add(width)),
            })
        })
    }
}
