use std::marker::PhantomData;
use std::mem::MaybeUninit;
use std::{fmt, io, ptr, slice};

use crate::engine::region::Region;
use crate::engine::submit::{Mode, Refusal};
use crate::engine::{copy, fill, transfer};
use crate::raw::span::{Span, whole_elements};
use crate::{Buffer, Cause, Error, Pod, Result, Stream, View, ViewMut};

/// Elements that the device can reach, in `D` dimensions: a [`DeviceSlice`](crate::DeviceSlice)
/// or a [`DeviceMatrix`](crate::DeviceMatrix).
///
/// It is to [`Buffer`](crate::Buffer), [`HostBuffer`](crate::HostBuffer) and the views what `[T]`
/// is to `Vec<T>`: they all dereference to it, and functions take it by reference.
///
/// ```
/// use hip_rt::{Device, DeviceSlice, Result};
///
/// fn clear(numbers: &mut DeviceSlice<i32>) -> Result<()> {
///     numbers.fill(0)
/// }
///
/// let stream = Device::new(0)?.stream()?;
/// let mut buffer = stream.upload(&[1, 2, 3, 4])?;
/// let mut middle = buffer.slice_mut(1..3)?;
/// clear(&mut middle)?;
/// assert_eq!(buffer.to_vec()?, [1, 0, 0, 4]);
/// # Ok::<(), hip_rt::Error>(())
/// ```
#[repr(transparent)]
pub struct DeviceArray<T, const D: usize> {
    element: PhantomData<T>,
    /// Always one region. Being unsized keeps `mem::swap` from trading it for another's.
    region: [Region],
}

impl<T, const D: usize> DeviceArray<T, D> {
    #[inline]
    pub(crate) fn wrap(region: &Region) -> &Self {
        // SAFETY: `Self` is a transparent wrapper of `[Region]`.
        unsafe { &*(ptr::from_ref(slice::from_ref(region)) as *const Self) }
    }

    #[inline]
    pub(crate) fn wrap_mut(region: &mut Region) -> &mut Self {
        // SAFETY: `Self` is a transparent wrapper of `[Region]`.
        unsafe { &mut *(ptr::from_mut(slice::from_mut(region)) as *mut Self) }
    }

    #[inline]
    pub(crate) fn region(&self) -> &Region {
        &self.region[0]
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.region().span.bytes() / size_of::<T>()
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The stream that the memory belongs to. For a [shared buffer](crate::SharedBuffer), it is the
    /// one that made it, on which its downloads run.
    #[inline]
    pub fn stream(&self) -> &Stream {
        Stream::wrap(self.region().stream())
    }

    /// The device's address of the first element; it may be null if there is none. To queue work
    /// on it, see [`Stream::submit`].
    pub fn as_ptr(&self) -> *const T {
        self.region().span.address.cast()
    }

    /// [`as_ptr`](Self::as_ptr), for writing.
    pub fn as_mut_ptr(&mut self) -> *mut T {
        self.region().span.address.cast()
    }

    /// `span` must lie inside the array.
    pub(super) fn part<U, const E: usize>(&self, span: Span) -> View<'_, U, E> {
        View::new(self.region().with(span))
    }

    /// `span` must lie inside the array.
    pub(super) fn part_mut<U, const E: usize>(&mut self, span: Span) -> ViewMut<'_, U, E> {
        ViewMut::new(self.region().with(span))
    }

    /// The spans must lie inside the array, and apart.
    pub(super) fn split(&mut self, a: Span, b: Span) -> (ViewMut<'_, T, D>, ViewMut<'_, T, D>) {
        (ViewMut::new(self.region().with(a)), ViewMut::new(self.region().with(b)))
    }

    /// The shape as messages give it: `7` or `3 x 4`.
    fn shape(&self) -> String {
        let span = self.region().span;
        let columns = span.width / size_of::<T>();
        if D == 1 { columns.to_string() } else { format!("{} x {columns}", span.rows) }
    }

    /// Runs a copy from `source`, if that has the same shape.
    #[track_caller]
    pub(super) fn copy_by(
        &mut self,
        source: &Self,
        copy: fn(&Region, &Region) -> Result<(), Refusal>,
    ) -> Result<()> {
        let (to, from) = (self.region(), source.region());
        if (to.span.rows, to.span.width) != (from.span.rows, from.span.width) {
            return Err(cannot_copy(source.shape(), self.shape()).in_argument("source"));
        }
        match copy(to, from) {
            Err(Refusal { cause, culprit: Some(1) }) => Error::of_argument("source", Err(cause)),
            copied => Error::of(copied.map_err(Cause::from)),
        }
    }
}

#[track_caller]
pub(super) fn cannot_copy(from: impl fmt::Display, to: impl fmt::Display) -> Error {
    Cause::Shape(format!("cannot copy {from} elements into {to}: the sizes differ")).into()
}

/// # The same bytes as another type
impl<T: Pod, const D: usize> DeviceArray<T, D> {
    /// A view of the same bytes as another type, whose size and alignment each row must fit.
    #[track_caller]
    pub fn cast<U: Pod>(&self) -> Result<View<'_, U, D>> {
        Ok(self.part(whole_elements::<U>(self.region().span)?))
    }

    /// [`cast`](Self::cast), for writing.
    #[track_caller]
    pub fn cast_mut<U: Pod>(&mut self) -> Result<ViewMut<'_, U, D>> {
        Ok(self.part_mut(whole_elements::<U>(self.region().span)?))
    }

    /// A view of the same memory as rows of bytes. A slice is one row.
    pub fn as_bytes(&self) -> View<'_, u8, 2> {
        self.part(self.region().span)
    }

    /// [`as_bytes`](Self::as_bytes), for writing.
    pub fn as_bytes_mut(&mut self) -> ViewMut<'_, u8, 2> {
        self.part_mut(self.region().span)
    }
}

/// # Work that is queued
///
/// These return at once, and can be captured.
impl<T: Pod, const D: usize> DeviceArray<T, D> {
    /// Queues setting every element to `value`.
    ///
    /// This needs no kernel. A value that repeats every four bytes mostly takes one memset. Others
    /// take a few copies, as do rows with gaps, and `hip_kernels::fill` is then faster.
    #[track_caller]
    #[doc(alias = "memset", alias = "hipMemsetAsync")]
    pub fn fill(&mut self, value: T) -> Result<()> {
        Ok(fill::fill(self.region(), bytemuck::bytes_of(&value), Mode::Capturable)?)
    }

    /// Queues a copy from another array. With a [`HostBuffer`](crate::HostBuffer) on one side, this
    /// is the asynchronous upload or download.
    ///
    /// # Errors
    ///
    /// The shapes differ, or `source` belongs to another stream.
    #[track_caller]
    #[doc(alias = "hipMemcpyAsync")]
    pub fn copy_from(&mut self, source: &Self) -> Result<()> {
        self.copy_by(source, copy::copy)
    }

    /// Queues a copy into a new buffer of the same stream and shape, with no gaps.
    #[track_caller]
    pub fn to_buffer(&self) -> Result<Buffer<T, D>> {
        let span = self.region().span;
        Buffer::copy_of(self, Span { pitch: span.width, ..span })
    }
}

/// # Copies to and from plain memory
///
/// These wait for the work queued so far and for the copy, so they fail in a capture.
impl<T: Pod, const D: usize> DeviceArray<T, D> {
    /// Copies a slice of the same length, row by row for a matrix.
    #[track_caller]
    #[doc(alias = "hipMemcpy")]
    pub fn copy_from_host(&mut self, host: &[T]) -> Result<()> {
        if host.len() != self.len() {
            return Err(cannot_copy(host.len(), self.len()).in_argument("host"));
        }
        Ok(transfer::upload(self.region(), host)?)
    }

    /// Copies the elements into a slice of the same length.
    #[track_caller]
    pub fn copy_to_host(&self, host: &mut [T]) -> Result<()> {
        if host.len() != self.len() {
            return Err(cannot_copy(self.len(), host.len()).in_argument("host"));
        }
        // SAFETY: a download writes only initialised bytes, which are valid elements.
        let host = unsafe { &mut *(ptr::from_mut(host) as *mut [MaybeUninit<T>]) };
        Ok(transfer::download(self.region(), host)?)
    }

    /// Copies the elements into a new vector.
    #[track_caller]
    pub fn to_vec(&self) -> Result<Vec<T>> {
        let mut vector = Vec::new();
        let no_memory = |error| Cause::Io(io::Error::new(io::ErrorKind::OutOfMemory, error));
        vector.try_reserve_exact(self.len()).map_err(no_memory)?;
        let room = &mut vector.spare_capacity_mut()[..self.len()];
        transfer::ask_for_huge_pages(room);
        transfer::download(self.region(), room)?;
        // SAFETY: a download that succeeds has written every element.
        unsafe { vector.set_len(self.len()) };
        Ok(vector)
    }

    /// Downloads the one element that `span` holds.
    #[track_caller]
    pub(super) fn element(&self, span: Span) -> Result<T> {
        let mut element = T::zeroed();
        self.part::<T, 1>(span).copy_to_host(slice::from_mut(&mut element))?;
        Ok(element)
    }

    /// Uploads elements that `fill` produces, with no copy of the whole on the host.
    ///
    /// `fill` gets the index of an element and a chunk of zeros, to overwrite with the elements
    /// from there on. It is called from several threads, in no fixed order, while earlier chunks are
    /// on the bus. With [`read_exact_at`](std::os::unix::fs::FileExt::read_exact_at), that is the
    /// fast way to load a file. After an error, the array holds a mixture of old and new elements.
    ///
    /// ```
    /// let stream = hip_rt::Device::new(0)?.stream()?;
    /// let mut squares = stream.zeros::<usize>(4)?;
    /// squares.upload_with(|first, chunk| {
    ///     (first..).zip(chunk).for_each(|(i, square)| *square = i * i);
    ///     Ok(())
    /// })?;
    /// assert_eq!(squares.to_vec()?, [0, 1, 4, 9]);
    /// # Ok::<(), hip_rt::Error>(())
    /// ```
    #[track_caller]
    pub fn upload_with(
        &mut self,
        fill: impl Fn(usize, &mut [T]) -> io::Result<()> + Sync,
    ) -> Result<()> {
        Ok(transfer::upload_with(self.region(), |first, chunk| Ok(fill(first, chunk)?))?)
    }
}

impl<T, const D: usize> fmt::Debug for DeviceArray<T, D> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (element, device) = (std::any::type_name::<T>(), self.stream().device().index());
        write!(f, "[{element}; {}] at {:p} on device {device}", self.shape(), self.as_ptr())
    }
}

/// Makes a type that holds a region dereference to its [`DeviceArray`], and print as one.
macro_rules! derefs_to_array {
    ([$($generics:tt)*] $holder:ty, $dimensions:tt, $($field:tt).+) => {
        impl<$($generics)*> std::ops::Deref for $holder {
            type Target = $crate::DeviceArray<T, $dimensions>;

            #[inline]
            fn deref(&self) -> &Self::Target {
                $crate::DeviceArray::wrap(&self.$($field).+)
            }
        }

        impl<$($generics)*> std::fmt::Debug for $holder {
            fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                (**self).fmt(f)
            }
        }
    };
    (mut [$($generics:tt)*] $holder:ty, $dimensions:tt, $($field:tt).+) => {
        $crate::api::memory::array::derefs_to_array!([$($generics)*] $holder, $dimensions, $($field).+);

        impl<$($generics)*> std::ops::DerefMut for $holder {
            #[inline]
            fn deref_mut(&mut self) -> &mut Self::Target {
                $crate::DeviceArray::wrap_mut(&mut self.$($field).+)
            }
        }
    };
}

pub(super) use derefs_to_array;
