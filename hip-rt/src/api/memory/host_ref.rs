use std::fmt;
use std::marker::PhantomData;
use std::ops::{Deref, DerefMut};
use std::ptr::NonNull;

use crate::engine::allocate;
use crate::engine::host_memory::Borrow;
use crate::{DeviceSlice, raw};

/// The elements of a [`HostBuffer`](crate::HostBuffer), lent to the host for reading.
pub struct HostRef<'a, T> {
    /// Not a reference, which would have to stay valid after the borrow ends in `Drop`.
    elements: NonNull<[T]>,
    _borrow: Borrow<'a>,
}

// SAFETY: it stands for a `&[T]`, or in a `HostRefMut` for the `&mut [T]` named there.
unsafe impl<T: Sync> Send for HostRef<'_, T> {}
// SAFETY: as above.
unsafe impl<T: Sync> Sync for HostRef<'_, T> {}

/// The elements of a [`HostBuffer`](crate::HostBuffer), lent to the host for writing.
pub struct HostRefMut<'a, T>(HostRef<'a, T>, PhantomData<&'a mut [T]>);

impl<'a, T> HostRef<'a, T> {
    /// `buffer` is a whole host buffer.
    pub(super) fn new(buffer: &'a DeviceSlice<T>) -> raw::Result<Self> {
        Self::lend(buffer, false)
    }

    fn lend(buffer: &'a DeviceSlice<T>, writes: bool) -> raw::Result<Self> {
        let _borrow = allocate::lend(buffer.region(), writes)?;
        let first = NonNull::new(buffer.as_ptr().cast_mut()).unwrap_or(NonNull::dangling());
        Ok(Self { elements: NonNull::slice_from_raw_parts(first, buffer.len()), _borrow })
    }
}

impl<'a, T> HostRefMut<'a, T> {
    /// `buffer` is a whole host buffer.
    pub(super) fn new(buffer: &'a mut DeviceSlice<T>) -> raw::Result<Self> {
        Ok(Self(HostRef::lend(buffer, true)?, PhantomData))
    }
}

impl<T> Deref for HostRef<'_, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: the device is done, and the borrow keeps new work from writing.
        unsafe { self.elements.as_ref() }
    }
}

impl<T> Deref for HostRefMut<'_, T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for HostRefMut<'_, T> {
    fn deref_mut(&mut self) -> &mut [T] {
        // SAFETY: the device is done, and the borrow keeps out all new work and other guards.
        unsafe { self.0.elements.as_mut() }
    }
}

impl<T: fmt::Debug> fmt::Debug for HostRef<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

impl<T: fmt::Debug> fmt::Debug for HostRefMut<'_, T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}
