//! Reads any part of a matrix from its file, on any number of threads.

use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use bytemuck::Pod;

use super::super::plan::{Piece, Shape};
use super::dtype::Dtype;
use super::header;

/// Lines closer than this many bytes are read along with their gaps, since each read costs more.
const NEAR: usize = 4096;
/// How many such lines one read takes.
const LINES_AT_ONCE: usize = 256;

/// An open `.npy` file that holds a whole numeric matrix.
pub struct Input {
    pub shape: Shape,
    pub dtype: Dtype,
    pub time_to_open: Duration,
    path: PathBuf,
    file: File,
    data_offset: u64,
}

impl Input {
    pub fn open(path: &Path) -> Result<Self> {
        let started = Instant::now();
        let open = || {
            // Before opening, which on a named pipe would wait for a writer.
            let kind = fs::metadata(path)?.file_type();
            ensure!(!kind.is_dir(), "it is a directory");
            ensure!(kind.is_file(), "it is a pipe or a device: save it as a regular file first");
            let file = File::open(path)?;
            let (shape, dtype, data_offset) = header::read(&file)?;
            let time_to_open = started.elapsed();
            Ok(Self { shape, dtype, time_to_open, path: path.into(), file, data_offset })
        };
        open().with_context(|| cannot_read(path))
    }

    /// Fills `out` with the piece's elements from `index` on. `T` is the dtype's device type.
    pub fn read<T: Pod>(&self, piece: &Piece, index: usize, out: &mut [T]) -> Result<()> {
        let count = out.len();
        let out = bytemuck::cast_slice_mut(out);
        let result = match self.dtype.convert {
            None => self.read_stored(piece, index, out),
            Some(convert) => {
                let mut stored = vec![0; count * self.dtype.size];
                self.read_stored(piece, index, &mut stored).and_then(|()| convert(&stored, out))
            }
        };
        result.with_context(|| cannot_read(&self.path))
    }

    /// Reads elements of the file's own type, in the host's byte order.
    fn read_stored(&self, piece: &Piece, index: usize, out: &mut [u8]) -> Result<()> {
        match self.gather(piece, index, out) {
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => {
                anyhow::bail!("it was truncated while it was being read")
            }
            result => result?,
        }
        if self.dtype.big_endian {
            match self.dtype.size {
                2 => reverse_each::<2>(out),
                4 => reverse_each::<4>(out),
                8 => reverse_each::<8>(out),
                16 => reverse_each::<16>(out),
                _ => {}
            }
        }
        Ok(())
    }

    fn gather(&self, piece: &Piece, mut index: usize, mut out: &mut [u8]) -> io::Result<()> {
        let size = self.dtype.size;
        let (line, stride) = (piece.lines().1 * size, piece.stride() * size);
        let mut span = Vec::new();
        while !out.is_empty() {
            let offset = self.data_offset + (piece.position(index) * size) as u64;
            let rest_of_line = line - index * size % line;
            let lines = (out.len() / line).min(LINES_AT_ONCE);
            let done;
            if line < stride && stride < NEAR && rest_of_line == line && lines > 1 {
                span.resize((lines - 1) * stride + line, 0);
                self.file.read_exact_at(&mut span, offset)?;
                for (to, from) in out.chunks_mut(line).zip(span.chunks(stride)) {
                    to.copy_from_slice(&from[..line]);
                }
                done = lines * line;
            } else {
                done = if line == stride { out.len() } else { rest_of_line.min(out.len()) };
                self.file.read_exact_at(&mut out[..done], offset)?;
            }
            index += done / size;
            out = &mut out[done..];
        }
        Ok(())
    }
}

/// The size is a constant so that the compiler uses byte-swap instructions.
fn reverse_each<const SIZE: usize>(bytes: &mut [u8]) {
    bytes.chunks_exact_mut(SIZE).for_each(<[u8]>::reverse);
}

fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}
