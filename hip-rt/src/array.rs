use std::marker::PhantomData;
use std::{fmt, ptr, slice};

use crate::error::Step;
use crate::region::{Access, Region};
use crate::{Cause, Pod, Result, Stream, copy};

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

    /// The stream that the memory belongs to.
    #[inline]
    pub fn stream(&self) -> &Stream {
        self.region().stream()
    }

    /// The device's address of the first element; it may be null if there is none. To queue work
    /// on it, see [`Stream::with_raw`].
    pub fn as_ptr(&self) -> *const T {
        self.region().span.address.cast()
    }

    /// [`as_ptr`](Self::as_ptr), for writing.
    pub fn as_mut_ptr(&mut self) -> *mut T {
        self.region().span.address.cast()
    }

    /// The shape as messages give it: `7` or `3 x 4`.
    fn shape(&self) -> String {
        let span = self.region().span;
        let columns = span.width / size_of::<T>();
        if D == 1 { columns.to_string() } else { format!("{} x {columns}", span.rows) }
    }

    pub(crate) fn must_match(&self, source: &Self) -> Step {
        let (to, from) = (self.region().span, source.region().span);
        if (to.rows, to.width) == (from.rows, from.width) {
            return Ok(());
        }
        Err(cannot_copy(source.shape(), self.shape()))
    }
}

pub(crate) fn cannot_copy(from: impl fmt::Display, to: impl fmt::Display) -> Cause {
    Cause::Shape(format!("cannot copy {from} elements into {to}: the sizes differ"))
}

impl<T: Pod, const D: usize> DeviceArray<T, D> {
    /// Queues setting every element to `value`.
    ///
    /// This needs no kernel. A value that repeats every four bytes takes one call; others, and rows
    /// with gaps, take a few copies more, and `hip_kernels::fill` is then faster.
    #[track_caller]
    #[doc(alias = "memset")]
    pub fn fill(&mut self, value: T) -> Result<()> {
        let (region, pattern) = (self.region(), bytemuck::bytes_of(&value));
        Ok(self.stream().submit([region.used(Access::Write)], |lane| {
            // SAFETY: the region holds whole elements, and is this stream's to write.
            unsafe { copy::fill(lane.handle, region.into(), pattern) }
        })?)
    }

    /// Queues a copy from an array of the same shape and stream. With a
    /// [`HostBuffer`](crate::HostBuffer) on one side, this is the asynchronous upload or download.
    #[track_caller]
    pub fn copy_from(&mut self, source: &Self) -> Result<()> {
        self.must_match(source)?;
        let (to, from) = (self.region(), source.region());
        Ok(self.stream().submit([to.used(Access::Write), from.used(Access::Read)], |lane| {
            // SAFETY: the shapes match, the borrows keep the two apart, and both are this stream's.
            unsafe { copy::copy(lane.handle, to.into(), from.into()) }
        })?)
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
        $crate::array::derefs_to_array!([$($generics)*] $holder, $dimensions, $($field).+);

        impl<$($generics)*> std::ops::DerefMut for $holder {
            #[inline]
            fn deref_mut(&mut self) -> &mut Self::Target {
                $crate::DeviceArray::wrap_mut(&mut self.$($field).+)
            }
        }
    };
}

pub(crate) use derefs_to_array;
