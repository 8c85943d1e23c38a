//! Errors about a file, each one line of plain text whatever the file and its name hold.

use std::io::{self, ErrorKind};
use std::path::Path;

pub(crate) fn invalid(problem: impl Into<String>) -> io::Error {
    io::Error::new(ErrorKind::InvalidData, problem.into())
}

pub(crate) fn cannot_read(path: &Path, cause: io::Error) -> io::Error {
    io::Error::new(cause.kind(), format!("cannot read {}: {cause}", shown(path)))
}

pub(crate) fn cannot_write(path: &Path, cause: io::Error) -> io::Error {
    io::Error::new(cause.kind(), format!("cannot write {}: {cause}", shown(path)))
}

/// The path, with its control characters escaped.
pub(crate) fn shown(path: &Path) -> String {
    let plain = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.into() };
    path.to_string_lossy().chars().map(plain).collect()
}

/// The start of some text from a file, in printable ASCII.
pub(crate) fn excerpt(text: &[u8]) -> String {
    const LENGTH: usize = 24;
    let printable = |&byte: &u8| if byte.is_ascii_graphic() || byte == b' ' { byte } else { b'?' };
    let start: String = text.iter().take(LENGTH).map(printable).map(char::from).collect();
    format!("`{}{}`", start.trim_end(), if text.len() > LENGTH { "..." } else { "" })
}
