//! Modules: code objects loaded for one device, each with its own variables.

mod bundle;
mod library;

pub use bundle::is_bundle_without;
pub use library::{Library, image};

use crate::handles::{Handle, Handles};
use crate::kernel::Kernel;
use crate::kernel::abi::{KernelRecord, VariableRecord};
use crate::memory;
use crate::status::{Result, Status};
use std::collections::BTreeMap;
use std::ffi::CStr;
use std::sync::Arc;

pub static MODULES: Handles<Module> = Handles::new("module", Status::INVALID_HANDLE);
pub static FUNCTIONS: Handles<Function> = Handles::new("function", Status::INVALID_HANDLE);

pub struct Function {
    pub kernel: Kernel,
    pub device: usize,
}

pub struct Module {
    library: Arc<Library>,
    /// Both by address.
    functions: BTreeMap<usize, Handle>,
    variable_sizes: BTreeMap<usize, usize>,
}

impl Module {
    /// # Safety
    /// If `image` has the symbols of a code object, it must be one.
    pub unsafe fn load(image: &[u8], device: usize) -> Result<Self> {
        // SAFETY: the caller trusts the image.
        let library = Arc::new(unsafe { Library::load(image) }?);
        let kernels = library.address(library::KERNELS)? as *const *const KernelRecord;
        let variables = library.address(library::VARIABLES)? as *const *const VariableRecord;
        let (mut functions, mut variable_sizes) = (BTreeMap::new(), BTreeMap::new());
        // SAFETY: the library's initialisers have linked both lists, out of its own statics.
        unsafe {
            for record in std::iter::successors((*kernels).as_ref(), |it| it.next.as_ref()) {
                let kernel = Kernel::new(record, Some(library.clone()));
                functions.insert(record.handle, FUNCTIONS.insert(Function { kernel, device }));
            }
            for record in std::iter::successors((*variables).as_ref(), |it| it.next.as_ref()) {
                memory::add_variable(device, record);
                variable_sizes.insert(record.address, record.size);
            }
        }
        Ok(Self { library, functions, variable_sizes })
    }

    pub fn function(&self, name: &CStr) -> Result<Handle> {
        self.functions.get(&self.library.address(name)?).copied().ok_or(Status::NOT_FOUND)
    }

    /// The variable's address and size.
    pub fn variable(&self, name: &CStr) -> Result<(usize, usize)> {
        let address = self.library.address(name)?;
        Ok((address, *self.variable_sizes.get(&address).ok_or(Status::NOT_FOUND)?))
    }
}

impl Drop for Module {
    fn drop(&mut self) {
        self.library.mark_unloaded();
        self.functions.values().for_each(|&function| _ = FUNCTIONS.remove(function));
        self.variable_sizes.keys().copied().for_each(memory::remove_variable);
    }
}
