use std::ffi::c_void;
use std::ptr::{self, NonNull};

use super::call::{Ordinal, in_drop};
use super::cause::{Cause, Result};
use super::status::Status;

/// Where memory is, and who reaches it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Device,
    /// Host memory. In a block, it is pinned.
    Host,
    Managed,
}

/// One whole allocation of the runtime's, as MPI and IPC need. Dropping it waits for its device.
pub struct Block {
    pub address: *mut c_void,
    pub bytes: usize,
    pub kind: Kind,
    device: Ordinal,
}

// SAFETY: this type only allocates and frees the memory, which HIP allows from any thread.
unsafe impl Send for Block {}
// SAFETY: as above.
unsafe impl Sync for Block {}

impl Block {
    /// At least one byte, with unspecified contents.
    pub fn new(device: Ordinal, kind: Kind, bytes: usize) -> Result<Self> {
        // `Portable` alone would make the memory non-coherent on AMD.
        let pinned = hip_sys::hipHostMallocPortable | hip_sys::hipHostMallocMapped;
        let (managed, mut address) = (hip_sys::hipMemAttachGlobal, ptr::null_mut());
        // SAFETY: `address` is writable.
        let allocated = unsafe {
            match kind {
                Kind::Device => call!(device, hipMalloc(&mut address, bytes)),
                Kind::Host => call!(device, hipHostMalloc(&mut address, bytes, pinned)),
                Kind::Managed => call!(device, hipMallocManaged(&mut address, bytes, managed)),
            }
        };
        match allocated {
            Ok(()) => Ok(Self { address, bytes, kind, device }),
            Err(Cause::Call { call, status: Status::OUT_OF_MEMORY }) => {
                Err(Cause::OutOfMemory { call, bytes })
            }
            Err(other) => Err(other),
        }
    }

    /// The first `len` bytes.
    pub fn head(&self, len: usize) -> NonNull<[u8]> {
        assert!(len <= self.bytes);
        NonNull::slice_from_raw_parts(NonNull::new(self.address.cast()).expect("not empty"), len)
    }
}

impl Drop for Block {
    fn drop(&mut self) {
        // SAFETY: the memory is ours, and both calls wait for the work of its device.
        in_drop(unsafe {
            match self.kind {
                Kind::Host => call!(self.device, hipHostFree(self.address)),
                Kind::Device | Kind::Managed => call!(self.device, hipFree(self.address)),
            }
        });
    }
}
