use crate::raw::span::Span;

/// A span cut into pieces of a bounded size: runs of whole rows, or parts of long rows.
#[derive(Clone, Copy)]
pub struct Pieces {
    span: Span,
    rows: usize,
    width: usize,
}

impl Pieces {
    /// Pieces of whole elements: at most `bytes` each, or else one element.
    pub fn new(span: Span, element: usize, bytes: usize) -> Self {
        let span = span.as_line().unwrap_or(span);
        let width = span.width.min(bytes / element * element).max(element);
        let rows = if width < span.width { 1 } else { (bytes / width).max(1) };
        Self { span, rows, width }
    }

    pub fn count(self) -> usize {
        self.span.rows.div_ceil(self.rows) * self.across()
    }

    /// A piece, and its offset among the span's bytes with the gaps left out.
    pub fn get(self, index: usize) -> (usize, Span) {
        let Span { rows, width, .. } = self.span;
        let (row, byte) = (index / self.across() * self.rows, index % self.across() * self.width);
        let piece =
            self.span.block(row..rows.min(row + self.rows), byte..width.min(byte + self.width));
        (row * width + byte, piece)
    }

    fn across(self) -> usize {
        self.span.width.div_ceil(self.width)
    }
}
