use std::sync::Arc;
use std::{fmt, mem, ptr};

use hip_sys::{hipFunction_t, hipModule_t};

use crate::error::{Step, c_string};
use crate::span::Span;
use crate::{Buffer, Cause, Device, Error, Kernel, Pod, Result, Stream, symbol};

/// A code object loaded on one device: a file from `hipcc --genco`, or what a
/// [`Program`](crate::Program) compiled.
///
/// It is unloaded, after a wait for the device's streams, when the last of its kernels, globals
/// and graphs has gone.
#[derive(Clone)]
pub struct Module(Arc<Loaded>);

pub(crate) struct Loaded {
    raw: hipModule_t,
    device: Device,
    /// The code object, aligned and ended by a NUL. The runtime may read it again later.
    image: Vec<u64>,
}

// SAFETY: HIP modules are usable from any thread, and only `Drop` unloads this one.
unsafe impl Send for Loaded {}
// SAFETY: as above.
unsafe impl Sync for Loaded {}

impl Module {
    /// Loads a code object.
    ///
    /// # Safety
    ///
    /// `code` is a whole code object: the runtime takes no length, and trusts its headers. Its
    /// initialisers run.
    #[track_caller]
    pub unsafe fn load(device: Device, code: &[u8]) -> Result<Self> {
        let mut image = vec![0u64; code.len() / 8 + 1];
        bytemuck::cast_slice_mut(&mut image)[..code.len()].copy_from_slice(code);
        let mut raw = ptr::null_mut();
        // SAFETY: the caller's promise, and `raw` is writable.
        let load = || unsafe { call!(hipModuleLoadData(&mut raw, image.as_ptr().cast())) };
        device.with_room(load)?;
        Ok(Self(Arc::new(Loaded { raw, device, image })))
    }

    /// The kernel with this symbol: the name of an `extern "C"` kernel, or else what
    /// [`CodeObject::symbol`](crate::CodeObject::symbol) gives.
    #[track_caller]
    pub fn kernel(&self, symbol: &str) -> Result<Kernel> {
        let (name, module, mut raw) = (c_string(symbol)?, &self.0, ptr::null_mut());
        // SAFETY: the module is loaded, the name is a C string, and `raw` is writable.
        let find = || unsafe { call!(hipModuleGetFunction(&mut raw, module.raw, name.as_ptr())) };
        if let Err(cause) = module.device.run(find) {
            return Err(Error::from(cause).in_kernel(symbol));
        }
        Ok(Kernel::loaded(symbol, Function { raw, module: Arc::clone(module) }))
    }

    /// The `__device__` or `__constant__` variable with this symbol, as
    /// [`Symbol::on`](crate::Symbol::on) gives a linked one.
    ///
    /// # Safety
    ///
    /// If the variable is `const`, nothing writes to the buffer.
    #[track_caller]
    pub unsafe fn global<T: Pod>(&self, symbol: &str, stream: &Stream) -> Result<Buffer<T>> {
        let (name, module) = (c_string(symbol)?, &self.0);
        module.device.must_be(stream.device())?;
        let (mut address, mut bytes) = (ptr::null_mut(), 0);
        // SAFETY: the module is loaded, the name is a C string, and the rest is writable.
        module.device.run(|| unsafe {
            call!(hipModuleGetGlobal(&mut address, &mut bytes, module.raw, name.as_ptr()))
        })?;
        Ok(symbol::claim(stream, Span::line(address, bytes), Some(Arc::clone(module)))?)
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Module").field("device", &self.0.device).finish_non_exhaustive()
    }
}

impl Drop for Loaded {
    fn drop(&mut self) {
        // `hipModuleUnload` does not wait for the module's kernels.
        let unloaded = self.device.0.roster.finish_all().and_then(|()| {
            // SAFETY: the module is ours, and none of its kernels is running.
            self.device.run(|| unsafe { call!(hipModuleUnload(self.raw)) })
        });
        if unloaded.is_err() {
            mem::forget(mem::take(&mut self.image));
        }
    }
}

/// A kernel of a module, which it keeps loaded.
pub(crate) struct Function {
    pub raw: hipFunction_t,
    module: Arc<Loaded>,
}

// SAFETY: the handle is valid on any thread while its module is loaded.
unsafe impl Send for Function {}
// SAFETY: as above.
unsafe impl Sync for Function {}

impl Function {
    pub fn device(&self) -> Device {
        self.module.device
    }

    /// The module for a graph to keep. HIP 5.2 would run the kernel at once and leave it out of
    /// the graph; no header or symbol tells of that, so the version must.
    pub fn capturable(&self) -> Step<&Arc<Loaded>> {
        const HIP_5_7: i32 = 50_700_000;
        let mut version = 0;
        // SAFETY: `version` is writable.
        unsafe { call!(hipRuntimeGetVersion(&mut version)) }?;
        if hip_sys::PLATFORM == "amd" && version < HIP_5_7 {
            return Err(Cause::Unsupported("capture a module's kernels, which needs HIP 5.7"));
        }
        Ok(&self.module)
    }
}
