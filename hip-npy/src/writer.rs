use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use bytemuck::cast_slice;
use hip_rt::{Cause, DeviceMatrix, DeviceSlice, Result};
use tempfile::SpooledTempFile;

use crate::destination::Destination;
use crate::error::{cannot_write, invalid, shown};
use crate::header::{self, data_bytes};
use crate::{Dtype, Element, Order, Piece};

/// The most bytes that wait in the host's memory, and the most that one download brings.
const HOST_BYTES: usize = 64 << 20;

/// A `.npy` file in the making, which takes its elements in C order and in pieces of any size.
///
/// Nothing changes at the path before [`finish`](Self::finish), so a writer that is dropped, or
/// whose program is killed before then, leaves no trace. Beyond 64 MiB, the elements wait in a
/// nameless file in the same folder, which needs room for them twice; for a pipe or a device they
/// wait in `TMPDIR`.
///
/// A symbolic link is followed, and an old file keeps its permissions. As [`io::Write`], it takes
/// the bytes of the elements, in the host's order.
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("states.npy");
/// let mut states = hip_npy::Writer::create(&path, hip_npy::Dtype::F32, &[3, 100])?;
/// let stream = hip_rt::Device::new(0)?.stream()?;
/// let mut state = stream.zeros::<f32>(100)?;
/// for step in 0..3 {
///     state.fill(step as f32)?;
///     states.append_slice(&state)?;
/// }
/// states.finish()?;
/// # assert_eq!(hip_npy::load_matrix::<f32>(&stream, &path)?.row(2)?.to_vec()?, [2.0; 100]);
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Writer {
    path: PathBuf,
    destination: Destination,
    dtype: Dtype,
    header: Vec<u8>,
    elements: SpooledTempFile,
    /// The bytes that the shape still calls for.
    missing: usize,
}

impl Writer {
    /// Starts an array of this type and shape. Call it before the work that makes the elements.
    ///
    /// # Errors
    ///
    /// If `path` cannot be written, or no file can have the shape.
    #[track_caller]
    pub fn create(path: impl AsRef<Path>, dtype: Dtype, shape: &[usize]) -> Result<Self> {
        let path = path.as_ref();
        let fault = |cause| Cause::Io(cannot_write(path, cause));
        let header = header::to_bytes(dtype, shape).map_err(fault)?;
        let missing = data_bytes(dtype, shape)
            .ok_or_else(|| fault(invalid("the array is too big for any file")))?;
        let destination = Destination::find(path).map_err(fault)?;
        let elements = SpooledTempFile::new_in(HOST_BYTES, destination.scratch_folder());
        Ok(Self { path: path.into(), destination, dtype, header, elements, missing })
    }

    /// Whether the file goes to standard output, where the program should then print nothing else.
    pub fn is_stdout(&self) -> bool {
        matches!(self.destination, Destination::Stdout(_))
    }

    /// Adds elements from the host.
    ///
    /// # Errors
    ///
    /// If they have another type, the shape has no room for them, or writing fails.
    #[track_caller]
    pub fn append<T: Element>(&mut self, elements: &[T]) -> Result<()> {
        self.admit::<T>(elements.len())?;
        Ok(self.write_all(cast_slice(elements)).map_err(Cause::Io)?)
    }

    /// Waits for the work queued on device elements, and adds them.
    ///
    /// # Errors
    ///
    /// As for [`append`](Self::append).
    #[track_caller]
    pub fn append_slice<T: Element>(&mut self, elements: &DeviceSlice<T>) -> Result<()> {
        self.append_matrix(&*elements.matrix(1, elements.len())?)
    }

    /// [`append_slice`](Self::append_slice) for the rows of a matrix.
    #[track_caller]
    pub fn append_matrix<T: Element>(&mut self, matrix: &DeviceMatrix<T>) -> Result<()> {
        self.admit::<T>(matrix.len())?;
        download(matrix, |bytes| self.write_all(bytes))
    }

    /// Writes the file under a temporary name, and renames it.
    ///
    /// # Errors
    ///
    /// If elements are missing, or writing fails. An old file is then as it was.
    #[track_caller]
    pub fn finish(mut self) -> Result<()> {
        let written = match self.missing.div_ceil(self.dtype.size()) {
            0 => self.destination.write(|file| {
                file.write_all(&self.header)?;
                self.elements.rewind()?;
                io::copy(&mut self.elements, file).map(drop)
            }),
            missing => Err(invalid(format!("{missing} of its elements are missing"))),
        };
        Ok(written.map_err(|cause| Cause::Io(cannot_write(&self.path, cause)))?)
    }

    /// Writes the file from `matrix` alone, whose elements thus need not wait anywhere.
    #[track_caller]
    pub(crate) fn finish_with<T: Element>(self, matrix: &DeviceMatrix<T>) -> Result<()> {
        let fault = |cause| cannot_write(&self.path, cause);
        let mut downloaded = Ok(());
        let written = self.destination.write(|file| {
            file.write_all(&self.header)?;
            downloaded = download(matrix, |bytes| file.write_all(bytes).map_err(fault));
            if downloaded.is_ok() { Ok(()) } else { Err(io::ErrorKind::Other.into()) }
        });
        downloaded?;
        Ok(written.map_err(fault).map_err(Cause::Io)?)
    }

    fn admit<T: Element>(&self, len: usize) -> Result<(), Cause> {
        let (dtype, room) = (self.dtype, self.missing / self.dtype.size());
        let problem = if T::DTYPE != dtype {
            format!("it holds {dtype}, not {}", T::DTYPE)
        } else if len > room {
            format!("it has room for {room} more elements, not {len}")
        } else {
            return Ok(());
        };
        Err(Cause::Io(cannot_write(&self.path, invalid(problem))))
    }
}

impl Write for Writer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if bytes.len() > self.missing {
            let problem =
                format!("it has room for {} more bytes, not {}", self.missing, bytes.len());
            return Err(cannot_write(&self.path, invalid(problem)));
        }
        let written = self.elements.write(bytes).map_err(|cause| {
            let folder = shown(&self.destination.scratch_folder());
            let problem = format!("its elements cannot wait in {folder}: {cause}");
            cannot_write(&self.path, io::Error::new(cause.kind(), problem))
        })?;
        self.missing -= written;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Hands the bytes of a matrix to `write`, in pieces of bounded size.
#[track_caller]
fn download<T: Element>(
    matrix: &DeviceMatrix<T>,
    mut write: impl FnMut(&[u8]) -> io::Result<()>,
) -> Result<()> {
    if matrix.is_empty() {
        return Ok(());
    }
    let mut host = vec![T::zeroed(); matrix.len().min(HOST_BYTES / size_of::<T>())];
    for piece in Piece::whole(matrix.rows(), matrix.cols(), Order::C)?.split(host.len(), usize::MAX)
    {
        let host = &mut host[..piece.len()];
        matrix.block(piece.rows(), piece.cols())?.copy_to_host(host)?;
        write(cast_slice(host)).map_err(Cause::Io)?;
    }
    Ok(())
}
