use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use bytemuck::{cast_slice_mut, try_zeroed_vec};
use hip_rt::{Buffer, Cause, DeviceSlice, Result, Stream};

use crate::destination::same_file;
use crate::element::{check_kind, convert};
use crate::error::{cannot_read, invalid};
use crate::header::{Header, data_bytes};
use crate::{Dtype, Element, Order, Piece};

/// Lines closer than this many bytes are read along with their gaps, since each read costs more.
const NEAR: usize = 4096;
/// How many such lines one read takes.
const LINES_AT_ONCE: usize = 256;
/// How many elements are converted in one go, which keeps them in the processor's cache.
const CONVERTED_AT_ONCE: usize = 1 << 16;

/// An open `.npy` file, of which any number of threads can read any [`Piece`].
///
/// ```
/// # let folder = tempfile::tempdir()?;
/// # let path = folder.path().join("a.npy");
/// # let stream = hip_rt::Device::new(0)?.stream()?;
/// # hip_npy::save_matrix(&path, &*stream.upload(&[1.0, 2.0, 3.0, 4.0])?.matrix(2, 2)?)?;
/// let file = hip_npy::Reader::open(&path)?;
/// let mut buffer = stream.zeros::<f32>(1 << 10)?;
/// for piece in file.matrix()?.split(buffer.len(), usize::MAX) {
///     let mut elements = buffer.slice_mut(..piece.len())?;
///     file.upload(&piece, &mut elements)?;
///     let (rows, cols) = piece.stored_shape();
///     let matrix = elements.matrix(rows, cols)?;
///     # assert_eq!(matrix.to_vec()?, [1.0, 2.0, 3.0, 4.0]);
///     // Queue the work on `matrix` here.
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Debug)]
pub struct Reader {
    path: PathBuf,
    file: File,
    header: Header,
    len: usize,
}

impl Reader {
    /// Opens a file and reads its header.
    ///
    /// # Errors
    ///
    /// If it is no regular `.npy` file of a supported type, or is shorter than its header claims.
    #[track_caller]
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Ok(Self::open_checked(path).map_err(|cause| Cause::Io(cannot_read(path, cause)))?)
    }

    fn open_checked(path: &Path) -> io::Result<Self> {
        // Before opening, which on a named pipe would wait for a writer.
        let kind = fs::metadata(path)?.file_type();
        if kind.is_dir() {
            return Err(io::Error::new(ErrorKind::IsADirectory, "it is a directory"));
        } else if !kind.is_file() {
            return Err(invalid("it is a pipe or a device: save it as a regular file first"));
        }
        let file = File::open(path)?;
        let header = Header::read(&file)?;
        let held = file.metadata()?.len().saturating_sub(header.offset);
        let claim = match data_bytes(header.dtype, &header.shape) {
            Some(bytes) if bytes as u64 <= held => {
                let len = bytes / header.dtype.size();
                return Ok(Self { path: path.into(), file, header, len });
            }
            Some(bytes) => bytes.to_string(),
            None => "2^63 or more".into(),
        };
        Err(invalid(format!("it is truncated: the header claims {claim} bytes, but {held} follow")))
    }

    /// The size of each dimension.
    pub fn shape(&self) -> &[usize] {
        &self.header.shape
    }

    /// The type of the elements in the file.
    pub fn dtype(&self) -> Dtype {
        self.header.dtype
    }

    /// The order of the elements in the file.
    pub fn order(&self) -> Order {
        self.header.order
    }

    /// Whether `path` names this file, through any links. Ask before saving results there.
    pub fn is_at(&self, path: impl AsRef<Path>) -> bool {
        fs::metadata(path).is_ok_and(|other| same_file(&self.file, &other))
    }

    /// Takes the bits of the elements for those of another type, as NumPy's `view` does.
    ///
    /// # Errors
    ///
    /// If the two types differ in size, or only one is complex.
    #[track_caller]
    pub fn view_as(&mut self, dtype: Dtype) -> Result<()> {
        let stored = self.dtype();
        if (dtype.size(), dtype.kind() == 'c') != (stored.size(), stored.kind() == 'c') {
            let problem = format!("it holds {stored}, which cannot be viewed as {dtype}");
            return Err(self.fault(invalid(problem)).into());
        }
        self.header.dtype = dtype;
        Ok(())
    }

    /// All of a 2-D file.
    ///
    /// # Errors
    ///
    /// If the file has another number of dimensions.
    #[track_caller]
    pub fn matrix(&self) -> Result<Piece> {
        let [rows, cols] = self.dimensions()?;
        Piece::whole(rows, cols, self.order())
    }

    /// All elements of a file of any shape, in their stored order, as a matrix of one column.
    pub fn flat(&self) -> Piece {
        Piece::whole(self.len, 1, Order::C).expect("the length is a usize")
    }

    /// Reads a piece into host memory.
    ///
    /// # Errors
    ///
    /// If the piece is not of this file or has another length, an element does not load as a `T`,
    /// or reading fails. `host` may then be partly overwritten.
    #[track_caller]
    pub fn read<T: Element>(&self, piece: &Piece, host: &mut [T]) -> Result<()> {
        self.check::<T>(piece, host.len())?;
        Ok(self.read_from(piece, 0, host).map_err(Cause::Io)?)
    }

    /// [`read`](Self::read) into a new vector.
    #[track_caller]
    pub fn to_vec<T: Element>(&self, piece: &Piece) -> Result<Vec<T>> {
        self.check::<T>(piece, piece.len())?;
        let no_memory = |()| self.fault(ErrorKind::OutOfMemory.into());
        let mut host = try_zeroed_vec(piece.len()).map_err(no_memory)?;
        self.read(piece, &mut host)?;
        Ok(host)
    }

    /// Reads a piece into device memory on several threads, and waits for the copy. The host never
    /// holds all of it.
    ///
    /// # Errors
    ///
    /// As for [`read`](Self::read).
    #[track_caller]
    pub fn upload<T: Element>(&self, piece: &Piece, device: &mut DeviceSlice<T>) -> Result<()> {
        self.check::<T>(piece, device.len())?;
        device.upload_with(|index, chunk| self.read_from(piece, index, chunk))
    }

    /// Loads all elements of a file of any shape into a new buffer, in C order. A file in Fortran
    /// order is rearranged on the host, which then needs room for all of it.
    ///
    /// # Errors
    ///
    /// If an element does not load as a `T`, reading fails, or memory runs out.
    #[track_caller]
    pub fn load<T: Element>(&self, stream: &Stream) -> Result<Buffer<T>> {
        self.check::<T>(&self.flat(), self.len)?;
        let mut buffer = stream.zeros(self.len)?;
        let axes: Vec<_> = self.shape().iter().copied().filter(|&size| size != 1).collect();
        if self.order() == Order::C || axes.len() < 2 || self.len == 0 {
            self.upload(&self.flat(), &mut buffer)?;
            return Ok(buffer);
        }
        let stored = self.to_vec::<T>(&self.flat())?;
        buffer.upload_with(|index, chunk| {
            to_c_order(&stored, &axes, index, chunk);
            Ok(())
        })?;
        Ok(buffer)
    }

    pub(crate) fn dimensions<const D: usize>(&self) -> Result<[usize; D], Cause> {
        let rank = self.shape().len();
        let other = |_| self.fault(invalid(format!("it holds a {rank}-D array, not a {D}-D one")));
        self.shape().try_into().map_err(other)
    }

    fn fault(&self, cause: io::Error) -> Cause {
        Cause::Io(cannot_read(&self.path, cause))
    }

    fn check<T: Element>(&self, piece: &Piece, room: usize) -> Result<(), Cause> {
        check_kind::<T>(self.dtype()).map_err(|cause| self.fault(cause))?;
        if !piece.is_of(&self.flat()) && !self.matrix().is_ok_and(|whole| piece.is_of(&whole)) {
            return Err(Cause::Shape("the piece is of another matrix than the file's".into()));
        }
        match piece.len() {
            len if len == room => Ok(()),
            len => Err(Cause::Shape(format!("cannot read {len} elements into {room}"))),
        }
    }

    /// Fills `out` with the piece's elements from `index` on.
    fn read_from<T: Element>(&self, piece: &Piece, index: usize, out: &mut [T]) -> io::Result<()> {
        let dtype = self.dtype();
        let result = if dtype == T::DTYPE {
            self.read_stored(piece, index, cast_slice_mut(out))
        } else {
            let mut stored = vec![0; out.len().min(CONVERTED_AT_ONCE) * dtype.size()];
            out.chunks_mut(CONVERTED_AT_ONCE).enumerate().try_for_each(|(count, out)| {
                stored.truncate(out.len() * dtype.size());
                self.read_stored(piece, index + count * CONVERTED_AT_ONCE, &mut stored)?;
                convert(dtype, &stored, out)
            })
        };
        result
            .map_err(|cause| match cause.kind() {
                ErrorKind::UnexpectedEof => invalid("it was truncated while it was being read"),
                _ => cause,
            })
            .map_err(|cause| cannot_read(&self.path, cause))
    }

    /// Reads elements of the file's own type, in the host's byte order.
    fn read_stored(&self, piece: &Piece, index: usize, all: &mut [u8]) -> io::Result<()> {
        let size = self.dtype().size();
        let (mut at, mut span) = (0, Vec::new());
        while at < all.len() {
            let (line, stride) = (piece.stored_shape().1 * size, piece.stride() * size);
            let (out, before) = (&mut all[at..], index * size + at);
            let in_matrix = piece.offset() * size + before / line * stride + before % line;
            let offset = self.header.offset + in_matrix as u64;
            let lines = (out.len() / line).min(LINES_AT_ONCE);
            if line < stride && stride < NEAR && before % line == 0 && lines > 1 {
                span.resize((lines - 1) * stride + line, 0);
                self.file.read_exact_at(&mut span, offset)?;
                for (to, from) in out.chunks_mut(line).zip(span.chunks(stride)) {
                    to.copy_from_slice(&from[..line]);
                }
                at += lines * line;
            } else {
                let run =
                    if line == stride { out.len() } else { out.len().min(line - before % line) };
                self.file.read_exact_at(&mut out[..run], offset)?;
                at += run;
            }
        }
        if self.header.swapped {
            self.dtype().swap_bytes(all);
        }
        Ok(())
    }
}

/// Fills `out` from `index` on, in C order, with an array that is `stored` in Fortran order.
fn to_c_order<T: Copy>(stored: &[T], shape: &[usize], mut index: usize, mut out: &mut [T]) {
    let width = shape[shape.len() - 1];
    while !out.is_empty() {
        // The digits of `index`, taken from the last axis, are those of the position from its top.
        let (mut rest, mut position) = (index, 0);
        for &size in shape.iter().rev() {
            (rest, position) = (rest / size, position * size + rest % size);
        }
        let run;
        (run, out) = out.split_at_mut(out.len().min(width - index % width));
        let along_last_axis = stored[position..].iter().step_by(stored.len() / width);
        run.iter_mut().zip(along_last_axis).for_each(|(to, from)| *to = *from);
        index += run.len();
    }
}
