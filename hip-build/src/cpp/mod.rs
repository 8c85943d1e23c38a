//! Reads preprocessed C++ as tokens, and makes small edits to it.

mod edits;
mod extremes;
mod syntax;
mod tokens;

pub(crate) use edits::Edits;
pub(crate) use extremes::{QUALIFIED, follow_global_extremes, show_device_extremes};
pub(crate) use syntax::{CHOICES, Declarator, Function, MARKERS};
pub(crate) use tokens::Tokens;
