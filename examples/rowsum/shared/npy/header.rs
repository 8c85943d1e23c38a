//! Reads a file's header, and refuses all but a whole numeric matrix.

use std::fs::File;
use std::io::Read;

use anyhow::{Result, anyhow, bail, ensure};
use ndarray_npy::npy::header::{Header, ReadHeaderError};

use super::super::plan::Shape;
use super::dtype::{Dtype, SUPPORTED};

/// `numpy.load` takes headers of up to 10,000 bytes. A matrix needs about 100.
const MAX_HEADER: usize = 1 << 16;

/// The shape, the element type and the offset of the first element.
pub fn read(file: &File) -> Result<(Shape, Dtype, u64)> {
    let mut start = Vec::new();
    file.take(MAX_HEADER as u64).read_to_end(&mut start)?;
    let (header, length) = parse(&mut start)?;
    let offset = length as u64;

    let Some(descr) = header.type_descriptor.as_string() else { bail!("{RECORDS}; {SUPPORTED}") };
    let dtype = Dtype::parse(descr)?;
    let [rows, cols] = header.shape[..] else {
        bail!(
            "it holds a {}-D array of shape {:?}, not a 2-D matrix",
            header.shape.len(),
            header.shape
        )
    };
    let held = file.metadata()?.len().saturating_sub(offset);
    let claimed = (rows as u128 * cols as u128).saturating_mul(dtype.size as u128);
    ensure!(
        claimed <= held.into(),
        "it is truncated: the header claims {rows} x {cols} {}, or {claimed} bytes, but only {held} follow",
        dtype.name
    );
    // Rows with no elements are the one claim that the file's size does not bound.
    ensure!(cols > 0 || rows <= u32::MAX as usize, "the header claims too many empty rows: {rows}");
    Ok((Shape { rows, cols, fortran: header.layout.is_fortran() }, dtype, offset))
}

const RECORDS: &str = "it holds a structured array of records";

/// The header and its length. The parser allocates whatever length the file states and slows down
/// sharply on nested brackets, so both are bounded first.
fn parse(start: &mut [u8]) -> Result<(Header, usize)> {
    let (text, length) = match *start {
        [] => bail!("it is empty"),
        [b'P', b'K', 3 | 5, ..] => {
            bail!("it is an .npz (zip) archive: save one array with numpy.save")
        }
        _ if !start.starts_with(b"\x93NUMPY") => {
            bail!("it is not an .npy file: save the matrix with numpy.save")
        }
        [_, _, _, _, _, _, 1, _, a, b, ..] => (10, u16::from_le_bytes([a, b]).into()),
        [_, _, _, _, _, _, 2 | 3, _, a, b, c, d, ..] => (12, u32::from_le_bytes([a, b, c, d])),
        [_, _, _, _, _, _, major @ (0 | 4..), minor, ..] => {
            bail!("its format version is {major}.{minor}; only 1 to 3 are supported")
        }
        _ => bail!("it is truncated inside the header"),
    };
    let end = text + length as usize;
    ensure!(end <= MAX_HEADER, "the header claims {length} bytes, far more than a matrix needs");
    ensure!(end <= start.len(), "it is truncated inside the header");
    let brackets = start[text..end].iter().filter(|byte| b"([{".contains(byte)).count();
    ensure!(brackets <= 4, "{RECORDS}; {SUPPORTED}");

    // Python 2 wrote some shapes as `(3L, 4L)`.
    for at in text + 1..end {
        if start[at] == b'L' && start[at - 1].is_ascii_digit() {
            start[at] = b' ';
        }
    }
    match Header::from_reader(&mut &start[..end]) {
        Ok(header) => Ok((header, end)),
        Err(ReadHeaderError::Parse(cause)) => Err(anyhow!("its header is damaged: {cause}")),
        Err(ReadHeaderError::Io(cause)) => Err(cause.into()),
    }
}
