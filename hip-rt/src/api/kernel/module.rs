use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;

use crate::{Buffer, Device, Error, Kernel, Pod, Result, Stream, engine, raw};

/// A code object loaded on one device: a file from `hipcc --genco`, or what a
/// [`Program`](crate::Program) compiled.
///
/// It is unloaded, after a wait for the device's streams, when the last of its kernels, globals
/// and graphs has gone.
#[derive(Clone)]
pub struct Module(Arc<engine::module::Module>);

impl Module {
    /// Loads a code object.
    ///
    /// # Errors
    ///
    /// The code is for another kind of card, or the runtime refuses it.
    ///
    /// # Safety
    ///
    /// `code` is a whole code object: the runtime takes no length, and trusts its headers. Its
    /// initialisers run.
    #[track_caller]
    pub unsafe fn load(device: Device, code: &[u8]) -> Result<Self> {
        Error::of_argument("code", raw::target::check_module(code, device.properties()))?;
        // SAFETY: the caller's promise.
        let load = || unsafe { raw::module::Module::load(device.0.ordinal, code) };
        Ok(Self(Arc::new(engine::module::Module {
            raw: device.0.with_room(load)?,
            device: device.0,
        })))
    }

    /// The kernel with this symbol: the name of an `extern "C"` kernel, or else what
    /// [`CodeObject::symbol`](crate::CodeObject::symbol) gives.
    #[track_caller]
    pub fn kernel(&self, symbol: &str) -> Result<Kernel> {
        Error::of(Kernel::loaded(&self.0, symbol)).map_err(|error| error.in_kernel(symbol))
    }

    /// The `__device__` or `__constant__` variable with this symbol, as
    /// [`Symbol::on`](crate::Symbol::on) gives a linked one.
    ///
    /// # Safety
    ///
    /// If the variable is `const`, nothing writes to the buffer.
    #[track_caller]
    pub unsafe fn global<T: Pod>(&self, symbol: &str, stream: &Stream) -> Result<Buffer<T>> {
        Error::of_argument("stream", self.0.device.must_be(stream.0.device))?;
        Ok(Buffer::of_variable(stream, self.0.raw.variable(symbol)?, Some(Arc::clone(&self.0)))?)
    }
}

impl PartialEq for Module {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Module {}

impl Hash for Module {
    fn hash<H: Hasher>(&self, state: &mut H) {
        Arc::as_ptr(&self.0).hash(state);
    }
}

impl fmt::Debug for Module {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Module").field("device", &Device(self.0.device)).finish_non_exhaustive()
    }
}
