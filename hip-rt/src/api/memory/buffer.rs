use std::marker::PhantomData;
use std::sync::Arc;

use super::array::derefs_to_array;
use crate::engine::allocation::Storage;
use crate::engine::cache::Size;
use crate::engine::module::{Claim, Module};
use crate::engine::region::Owned;
use crate::engine::submit::Mode;
use crate::engine::{allocate, fill};
use crate::raw::span::{Span, bytes_of, whole_elements};
use crate::{Cause, DeviceArray, Error, Pod, Result, SharedBuffer, Stream, Unconverted, raw};

/// Device memory that belongs to one [`Stream`]: a vector, or with `D` = 2 a matrix. It
/// dereferences to [`DeviceArray`], which has the copies and views.
///
/// Dropping it does not wait, even while work uses it: the memory goes to a cache, and only work
/// queued behind that use can have it next.
///
/// ```
/// let device = hip_rt::Device::new(0)?;
/// let (first, second) = (device.stream()?, device.stream()?);
/// let mut buffer = first.upload(&[1, 2, 3])?;
/// let mut copy = second.zeros::<i32>(3)?;
/// assert!(copy.copy_from(&buffer).is_err());
/// buffer.move_to(&second)?;
/// copy.copy_from(&buffer)?;
/// # Ok::<(), hip_rt::Error>(())
/// ```
pub struct Buffer<T, const D: usize = 1> {
    pub(super) owned: Owned,
    /// The elements are only bytes on the device, so any thread may hold it.
    element: PhantomData<fn() -> T>,
}

derefs_to_array!(mut [T, const D: usize] Buffer<T, D>, D, owned.region);

impl<T, const D: usize> Buffer<T, D> {
    pub(super) fn new(owned: Owned) -> Self {
        Self { owned, element: PhantomData }
    }

    /// The same memory with the shape of `span`, which must lie inside it.
    fn shaped<const E: usize>(mut self, span: Span) -> Buffer<T, E> {
        self.owned.region.span = Span { address: self.owned.region.span.address, ..span };
        Buffer::new(self.owned)
    }

    /// Hands the buffer to another stream of its device. That stream's later work waits for all
    /// that the old one has queued; the host does not wait.
    ///
    /// # Errors
    ///
    /// The devices differ, a graph holds the buffer, or either stream is capturing. The buffer then
    /// stays where it was.
    #[track_caller]
    pub fn move_to(&mut self, stream: &Stream) -> Result<()> {
        Ok(allocate::move_to(&mut self.owned, &stream.0)?)
    }

    /// Waits for the work queued so far, and makes the buffer read-only, so that any number of
    /// streams can read it with no copy.
    ///
    /// # Errors
    ///
    /// A graph holds the buffer, its stream is capturing, or it is a variable or another library's
    /// memory.
    #[track_caller]
    pub fn into_shared(mut self) -> Result<SharedBuffer<T, D>, Unconverted<Self>> {
        match Error::of(allocate::share(&mut self.owned)) {
            Ok(()) => Ok(SharedBuffer::new(self.owned)),
            Err(error) => Err(Unconverted { error, buffer: self }),
        }
    }
}

impl<T: Pod, const D: usize> Buffer<T, D> {
    /// Queues a copy into a new buffer of the same stream, shape and pitch.
    #[track_caller]
    pub fn try_clone(&self) -> Result<Self> {
        Self::copy_of(self, self.region().span)
    }

    /// A copy with the pitch of `layout`, and zeros in its gaps.
    #[track_caller]
    pub(super) fn copy_of(source: &DeviceArray<T, D>, layout: Span) -> Result<Self> {
        let (stream, len) = (source.stream(), layout.rows * layout.pitch / size_of::<T>());
        let flat = match layout.pitch == layout.width {
            true => Buffer::allocate(stream, len, false)?,
            false => Buffer::zeros(stream, len)?,
        };
        let mut copy = flat.shaped(layout);
        copy.copy_from(source)?;
        Ok(copy)
    }
}

impl<T: Pod> Buffer<T> {
    /// Its contents are unspecified, unless it is for counters.
    pub(crate) fn allocate(stream: &Stream, len: usize, counters: bool) -> raw::Result<Self> {
        Ok(Self::new(allocate::on_device(
            &stream.0,
            Size { counters, bytes: bytes_of::<T>(len)? },
        )?))
    }

    pub(crate) fn zeros(stream: &Stream, len: usize) -> raw::Result<Self> {
        let buffer = Self::allocate(stream, len, false)?;
        fill::fill(buffer.region(), &[0], Mode::Capturable).map(|()| buffer)
    }

    /// The one buffer of the variable at `span`.
    pub(crate) fn of_variable(
        stream: &Stream,
        span: Span,
        module: Option<Arc<Module>>,
    ) -> raw::Result<Self> {
        let _claim = Claim::new(whole_elements::<T>(span)?.address.addr(), module)?;
        Ok(Self::new(Owned::new(&stream.0, span, Storage::Variable { _claim })))
    }

    /// The same memory as a row-major matrix with no gaps.
    ///
    /// # Errors
    ///
    /// The length is not `rows` times `cols`.
    #[track_caller]
    pub fn into_matrix(self, rows: usize, cols: usize) -> Result<Buffer<T, 2>, Unconverted<Self>> {
        match self.matrix(rows, cols).map(|view| view.region().span) {
            Ok(span) => Ok(self.shaped(span)),
            Err(error) => Err(Unconverted { error, buffer: self }),
        }
    }

    /// Uses another library's device or managed memory as a buffer of `stream`. Dropping the
    /// buffer waits for the stream, and does not free the memory.
    ///
    /// # Safety
    ///
    /// `pointer` addresses `len` initialised elements. Until the buffer and any graph that
    /// captured it are gone, they stay allocated and nothing uses them out of the stream's order.
    #[track_caller]
    pub unsafe fn from_raw(stream: &Stream, pointer: *mut T, len: usize) -> Result<Self> {
        let span = whole_elements::<T>(Span::line(pointer.cast(), bytes_of::<T>(len)?))?;
        if len > 0 {
            let checked = raw::device::check_pointer(stream.0.device.ordinal, span.address);
            Error::of_argument("pointer", checked)?;
        }
        Ok(Self::new(Owned::new(&stream.0, span, Storage::Borrowed)))
    }
}

impl<T: Pod> Buffer<T, 2> {
    /// Each row starts at a multiple of `alignment` bytes, which is a power of two.
    pub(crate) fn zeros_pitched(
        stream: &Stream,
        rows: usize,
        cols: usize,
        alignment: usize,
    ) -> raw::Result<Self> {
        let step = alignment >> size_of::<T>().trailing_zeros().min(alignment.ilog2());
        let pitch = cols.checked_next_multiple_of(step).ok_or(Cause::TooLarge)?;
        let (width, pitch_bytes) = (bytes_of::<T>(cols)?, bytes_of::<T>(pitch)?);
        let flat = Buffer::zeros(stream, rows.checked_mul(pitch).ok_or(Cause::TooLarge)?)?;
        let span = Span { width, rows, pitch: pitch_bytes, ..flat.region().span };
        Ok(flat.shaped(span))
    }

    /// The elements as a vector, row after row: the same memory if the rows have no gaps, and
    /// otherwise a copy.
    #[track_caller]
    pub fn into_flat(self) -> Result<Buffer<T>, Unconverted<Self>> {
        match self.region().span.as_line() {
            Some(line) => Ok(self.shaped(line)),
            None => {
                self.to_buffer().map_err(|error| Unconverted { error, buffer: self })?.into_flat()
            }
        }
    }
}
