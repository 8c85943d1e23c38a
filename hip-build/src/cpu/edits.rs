//! Changes to a source that keep every line where it is.

use super::tokens::Tokens;
use std::ops::Range;

pub(super) struct Edits<'a> {
    tokens: &'a Tokens<'a>,
    changes: Vec<(Range<usize>, String)>,
}

impl<'a> Edits<'a> {
    pub fn new(tokens: &'a Tokens<'a>) -> Self {
        let changes = Vec::new();
        Self { tokens, changes }
    }

    pub fn insert_before(&mut self, token: usize, text: impl Into<String>) {
        let at = self.tokens.span(token).start;
        self.changes.push((at..at, text.into()));
    }

    pub fn insert_after(&mut self, token: usize, text: impl Into<String>) {
        let at = self.tokens.span(token).end;
        self.changes.push((at..at, text.into()));
    }

    /// Blanks tokens, so that the compiler's columns stay right too.
    pub fn remove(&mut self, tokens: Range<usize>) {
        for span in tokens.map(|token| self.tokens.span(token)) {
            self.changes.push((span.clone(), " ".repeat(span.len())));
        }
    }

    /// Insertions at one place appear in the order in which they were made.
    pub fn apply(mut self, source: &[u8]) -> Vec<u8> {
        self.changes.sort_by_key(|(span, _)| (span.start, span.end));
        let mut result = Vec::with_capacity(source.len());
        let mut copied = 0;
        for (span, text) in &self.changes {
            result.extend_from_slice(&source[copied..span.start.max(copied)]);
            result.extend_from_slice(text.as_bytes());
            copied = span.end.max(copied);
        }
        result.extend_from_slice(&source[copied..]);
        result
    }
}
