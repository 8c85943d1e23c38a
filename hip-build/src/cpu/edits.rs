//! Changes to a source that keep every line where it is.

use super::tokens::Tokens;
use std::ops::Range;

/// In the order in which they appear in the source.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Before,
    Instead,
    After,
}

pub(super) struct Edits<'a> {
    tokens: &'a Tokens<'a>,
    changes: Vec<(usize, Place, String)>,
}

impl<'a> Edits<'a> {
    pub fn new(tokens: &'a Tokens<'a>) -> Self {
        let changes = Vec::new();
        Self { tokens, changes }
    }

    pub fn insert_before(&mut self, token: usize, text: impl Into<String>) {
        self.changes.push((token, Place::Before, text.into()));
    }

    pub fn insert_after(&mut self, token: usize, text: impl Into<String>) {
        self.changes.push((token, Place::After, text.into()));
    }

    /// Blanks tokens, so that the compiler's columns stay right too.
    pub fn remove(&mut self, tokens: Range<usize>) {
        for token in tokens {
            let blank = " ".repeat(self.tokens.span(token).len());
            self.changes.push((token, Place::Instead, blank));
        }
    }

    /// Insertions at one place appear in the order in which they were made.
    pub fn apply(mut self, source: &[u8]) -> Vec<u8> {
        self.changes.sort_by_key(|&(token, place, _)| (token, place));
        let mut result = Vec::with_capacity(source.len());
        let mut copied = 0;
        for (token, place, text) in &self.changes {
            let Range { start, end } = self.tokens.span(*token);
            let (start, end) = match place {
                Place::Before => (start, start),
                Place::Instead => (start, end),
                Place::After => (end, end),
            };
            result.extend_from_slice(&source[copied..start.max(copied)]);
            result.extend_from_slice(text.as_bytes());
            copied = end.max(copied);
        }
        result.extend_from_slice(&source[copied..]);
        result
    }
}
