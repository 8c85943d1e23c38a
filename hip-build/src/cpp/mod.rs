//! Reads preprocessed C++ as tokens, and makes small edits to it.

mod edits;
mod syntax;
mod tokens;

pub(crate) use edits::Edits;
pub(crate) use syntax::{CHOICES, Declarator, Function, MARKERS};
pub(crate) use tokens::Tokens;
