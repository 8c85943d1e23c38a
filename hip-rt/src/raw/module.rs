use std::{mem, ptr};

use hip_sys::hipModule_t;

use super::call::{Ordinal, in_drop};
use super::cause::{Result, c_string};
use super::kernel::Function;
use super::span::Span;

/// A loaded code object. Dropping it does not wait for its kernels.
pub struct Module {
    handle: hipModule_t,
    device: Ordinal,
    /// The code object, aligned and ended by a NUL. The runtime may read it again later.
    image: Vec<u64>,
}

// SAFETY: HIP modules are usable from any thread, and only `Drop` unloads this one.
unsafe impl Send for Module {}
// SAFETY: as above.
unsafe impl Sync for Module {}

impl Module {
    /// # Safety
    ///
    /// `code` is a whole code object, whose initialisers may run.
    pub unsafe fn load(device: Ordinal, code: &[u8]) -> Result<Self> {
        let (mut image, mut handle) = (vec![0u64; code.len() / 8 + 1], ptr::null_mut());
        bytemuck::cast_slice_mut(&mut image)[..code.len()].copy_from_slice(code);
        // SAFETY: the caller's promise, and `handle` is writable.
        unsafe { call!(device, hipModuleLoadData(&mut handle, image.as_ptr().cast())) }?;
        Ok(Self { handle, device, image })
    }

    pub fn function(&self, symbol: &str) -> Result<Function> {
        let (name, mut found) = (c_string(symbol)?, ptr::null_mut());
        // SAFETY: the module is loaded, the name is a C string, and `found` is writable.
        unsafe {
            call!(self.device, hipModuleGetFunction(&mut found, self.handle, name.as_ptr()))
        }?;
        Ok(Function::Loaded(found))
    }

    pub fn variable(&self, symbol: &str) -> Result<Span> {
        let (name, mut address, mut bytes) = (c_string(symbol)?, ptr::null_mut(), 0);
        let (device, module) = (self.device, self.handle);
        // SAFETY: the module is loaded, the name is a C string, and the rest is writable.
        unsafe {
            call!(device, hipModuleGetGlobal(&mut address, &mut bytes, module, name.as_ptr()))
        }?;
        Ok(Span::line(address, bytes))
    }
}

impl Drop for Module {
    fn drop(&mut self) {
        // SAFETY: the module is ours. Whoever launched its kernels has promised to wait for them.
        if !in_drop(unsafe { call!(self.device, hipModuleUnload(self.handle)) }) {
            mem::forget(mem::take(&mut self.image));
        }
    }
}
