use std::ffi::c_void;
use std::fmt;
use std::marker::PhantomData;

use crate::raw::span::{Span, bytes_of};
use crate::{Buffer, Pod, Result, Stream, raw};

/// A `__device__` or `__constant__` variable that is linked into the program. hip-build generates
/// one for each `static` of a declaration file.
pub struct Symbol<T> {
    name: &'static str,
    handle: unsafe extern "C" fn() -> *const c_void,
    len: usize,
    element: PhantomData<fn() -> T>,
}

impl<T: Pod> Symbol<T> {
    /// A variable of `len` elements. Generated code calls this.
    ///
    /// # Safety
    ///
    /// `handle` is safe to call, and returns what `hipGetSymbolAddress` takes for a writable
    /// variable of that size.
    pub const unsafe fn linked(
        name: &'static str,
        handle: unsafe extern "C" fn() -> *const c_void,
        len: usize,
    ) -> Self {
        Self { name, handle, len, element: PhantomData }
    }

    /// The variable on the stream's device, as a buffer of that stream: all of a buffer's views
    /// and copies work on it. The variable keeps its value when the buffer is dropped.
    ///
    /// A variable has one such buffer at a time. This waits for all streams, whose
    /// kernels may be using it, so keep the buffer where that matters.
    #[track_caller]
    pub fn on(&self, stream: &Stream) -> Result<Buffer<T>> {
        let device = stream.0.device;
        // SAFETY: the handle is a variable's.
        let address =
            unsafe { raw::kernel::variable(self.handle, device.ordinal, &device.properties) }?;
        Ok(Buffer::of_variable(stream, Span::line(address, bytes_of::<T>(self.len)?), None)?)
    }
}

impl<T> fmt::Debug for Symbol<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Symbol").field(&self.name).finish()
    }
}
