//! Changes to a source that keep every token at its line and column.

use super::tokens::Tokens;
use std::ops::Range;

/// Past this column, a line is a macro's expansion, whose columns mean nothing.
const LAST_COLUMN: usize = 200;

/// In the order in which they appear in the source.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Place {
    Renumbering,
    Before,
    Instead,
    After,
}

#[derive(Clone)]
pub(crate) struct Edits<'a> {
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
        tokens.for_each(|token| self.replace(token, ""));
    }

    /// Only a token's first replacement counts. A longer `text` moves the columns after it.
    pub fn replace(&mut self, token: usize, text: &str) {
        let width = self.tokens.span(token).len();
        self.changes.push((token, Place::Instead, format!("{text:width$}")));
    }

    /// Makes the compiler take the code from `token` on for line `token` of `file`.
    pub fn renumber(&mut self, token: usize, file: &str) {
        self.changes.push((
            token,
            Place::Renumbering,
            format!("\n# {} \"{file}\"\n", token.max(1)),
        ));
    }

    /// Insertions at one place appear in the order in which they were made.
    pub fn apply(mut self, source: &[u8]) -> Vec<u8> {
        self.changes.sort_by_key(|&(token, place, _)| (token, place));
        let is_renumbered = self.changes.iter().any(|change| change.1 == Place::Renumbering);
        let mut result = Vec::with_capacity(source.len());
        let mut copied = 0;
        for (token, place, text) in &self.changes {
            let Range { start, end } = self.tokens.span(*token);
            let (from, to) = match place {
                Place::Renumbering | Place::Before => (start, start),
                Place::Instead => (start, end),
                Place::After => (end, end),
            };
            result.extend_from_slice(&source[copied..from.max(copied)]);
            let origin = self.tokens.origin(*token);
            let column = origin.column + to - start;
            if *place == Place::Instead && from < copied {
                continue;
            }
            if is_renumbered || *place == Place::Instead || column > LAST_COLUMN {
                result.extend_from_slice(text.as_bytes());
            } else {
                insert_apart(&mut result, text, origin.line, column);
            }
            copied = to.max(copied);
        }
        result.extend_from_slice(&source[copied..]);
        result
    }
}

/// Starts `line` anew for each word of `text`, and then goes back to `column`.
fn insert_apart(result: &mut Vec<u8>, text: &str, line: usize, column: usize) {
    let marker = format!("\n# {line}\n");
    let words = Tokens::new(text.as_bytes());
    for index in 0..words.len() {
        if index == 0 || words.span(index - 1).end < words.span(index).start {
            result.extend_from_slice(marker.as_bytes());
        }
        result.extend_from_slice(words.at(index).as_bytes());
    }
    result.extend_from_slice(marker.as_bytes());
    result.resize(result.len() + column, b' ');
}
