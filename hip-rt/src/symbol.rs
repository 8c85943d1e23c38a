use std::collections::BTreeSet;
use std::ffi::c_void;
use std::marker::PhantomData;
use std::sync::{Arc, Mutex};
use std::{fmt, ptr};

use crate::allocation::{Allocation, Storage};
use crate::error::Step;
use crate::kernel::with_code_for;
use crate::module::Loaded;
use crate::slice::whole_elements;
use crate::span::{Span, bytes_of};
use crate::{Buffer, Cause, Device, Pod, Result, Stream, lock};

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
        let (device, mut address) = (stream.device(), ptr::null_mut());
        // SAFETY: the handle is valid, and `address` is writable.
        let find = || unsafe { call!(hipGetSymbolAddress(&mut address, (self.handle)())) };
        with_code_for(device, || device.run(find))?;
        Ok(claim(stream, Span::line(address, bytes_of::<T>(self.len)?), None)?)
    }
}

impl<T> fmt::Debug for Symbol<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Symbol").field(&self.name).finish()
    }
}

/// The addresses of the variables that have a buffer. On `cpu`, all devices share one copy of each.
static CLAIMED: Mutex<BTreeSet<usize>> = Mutex::new(BTreeSet::new());

pub(crate) struct Claim {
    address: usize,
    _module: Option<Arc<Loaded>>,
}

impl Drop for Claim {
    fn drop(&mut self) {
        lock(&CLAIMED).remove(&self.address);
    }
}

/// Makes the one buffer of a variable.
pub(crate) fn claim<T>(
    stream: &Stream,
    span: Span,
    module: Option<Arc<Loaded>>,
) -> Step<Buffer<T>> {
    let Span { address, width, .. } = whole_elements::<T>(span)?;
    if !lock(&CLAIMED).insert(address.addr()) {
        return Err(Cause::InUse("a buffer or a graph already holds the variable; drop it first"));
    }
    let _claim = Claim { address: address.addr(), _module: module };
    Device::all_open().iter().try_for_each(|device| device.0.roster.finish_all())?;
    Ok(Buffer::new(Allocation::new(stream, address, width, Storage::Global { _claim })))
}
