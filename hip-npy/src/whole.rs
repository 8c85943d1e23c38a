//! Whole vectors and matrices, in one call.

use std::path::Path;

use hip_rt::{Buffer, DeviceMatrix, DeviceSlice, Result, Stream};

use crate::{Element, Reader, Writer};

/// Loads a 1-D file into a new buffer of `stream`, and waits for the copy.
///
/// # Errors
///
/// If the file has another number of dimensions, and as for [`Reader::open`] and [`Reader::load`].
#[track_caller]
pub fn load<T: Element>(stream: &Stream, path: impl AsRef<Path>) -> Result<Buffer<T>> {
    let file = Reader::open(path)?;
    file.dimensions::<1>()?;
    file.load(stream)
}

/// [`load`] for a 2-D file. The matrix is row-major with no gaps, whatever the file's order.
#[track_caller]
pub fn load_matrix<T: Element>(stream: &Stream, path: impl AsRef<Path>) -> Result<Buffer<T, 2>> {
    let file = Reader::open(path)?;
    let [rows, cols] = file.dimensions()?;
    Ok(file.load(stream)?.into_matrix(rows, cols)?)
}

/// Waits for the work queued on `elements`, and saves them as a 1-D file. The file is written under
/// a temporary name that is then renamed.
///
/// # Errors
///
/// If `path` cannot be written. An old file is then as it was.
#[track_caller]
pub fn save<T: Element>(path: impl AsRef<Path>, elements: &DeviceSlice<T>) -> Result<()> {
    let len = elements.len();
    Writer::create(path, T::DTYPE, &[len])?.finish_with(&*elements.matrix(1, len)?)
}

/// [`save`] for a matrix, or any block of one, as a 2-D file.
#[track_caller]
pub fn save_matrix<T: Element>(path: impl AsRef<Path>, matrix: &DeviceMatrix<T>) -> Result<()> {
    Writer::create(path, T::DTYPE, &[matrix.rows(), matrix.cols()])?.finish_with(matrix)
}
