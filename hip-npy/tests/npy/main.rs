//! hip-npy, against files that these tests put together byte by byte.

mod elements;
mod headers;
mod pieces;
mod saving;

use std::fmt::Debug;

use hip_rt::{Device, Stream};
use tempfile::NamedTempFile;

fn stream() -> Stream {
    Device::new(0).unwrap().stream().unwrap()
}

fn file_of(bytes: &[u8]) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    file
}

/// The bytes of a file of version 1 whose header is `text`.
fn with_header(text: &[u8], data: &[u8]) -> Vec<u8> {
    [b"\x93NUMPY\x01\x00", &(text.len() as u16).to_le_bytes()[..], text, data].concat()
}

/// A file of `elements`, which are in the host's byte order whatever `descr` says.
fn array<T: bytemuck::Pod>(
    descr: &str,
    fortran: bool,
    shape: &[usize],
    data: &[T],
) -> NamedTempFile {
    let shape: String = shape.iter().map(|size| format!("{size}, ")).collect();
    let order = if fortran { "True" } else { "False" };
    let text = format!("{{'descr': '{descr}', 'fortran_order': {order}, 'shape': ({shape}), }}\n");
    file_of(&with_header(text.as_bytes(), bytemuck::cast_slice(data)))
}

/// Checks that the error is one short line of plain text that holds `cause`.
#[track_caller]
fn refused(result: hip_rt::Result<impl Debug>, cause: &str) {
    let error = result.unwrap_err().to_string();
    assert!(error.contains(cause), "no {cause:?} in {error:?}");
    assert!(error.len() < 300 && !error.contains(char::is_control), "{error:?}");
}
