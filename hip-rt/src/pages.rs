use std::ffi::c_void;
use std::ptr::{self, NonNull};

use crate::Device;
use crate::error::Step;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum HostKind {
    Pinned,
    Managed,
}

/// Memory that both the host and one device reach.
pub(crate) struct Pages {
    pub kind: HostKind,
    pub address: *mut c_void,
    device: Device,
}

// SAFETY: this type only allocates and frees the memory, which HIP allows from any thread.
unsafe impl Send for Pages {}
// SAFETY: as above.
unsafe impl Sync for Pages {}

impl Pages {
    /// New memory, all zeros.
    pub fn new(device: Device, kind: HostKind, bytes: usize) -> Step<Self> {
        let mut address = ptr::null_mut();
        // `Portable` alone would make the memory non-coherent on AMD.
        let pinned = hip_sys::hipHostMallocPortable | hip_sys::hipHostMallocMapped;
        let managed = hip_sys::hipMemAttachGlobal;
        if bytes > 0 {
            // SAFETY: `address` is writable, and then points to `bytes` bytes that the host reaches.
            unsafe {
                device.allocate(bytes, || match kind {
                    HostKind::Pinned => call!(hipHostMalloc(&mut address, bytes, pinned)),
                    HostKind::Managed => call!(hipMallocManaged(&mut address, bytes, managed)),
                })?;
                address.write_bytes(0, bytes);
            }
        }
        Ok(Self { kind, address, device })
    }

    /// The first `len` elements, as a pointer that is valid for a slice even when it is empty.
    pub fn elements<T>(&self, len: usize) -> NonNull<[T]> {
        let first = NonNull::new(self.address.cast()).unwrap_or(NonNull::dangling());
        NonNull::slice_from_raw_parts(first, len)
    }
}

impl Drop for Pages {
    fn drop(&mut self) {
        if self.address.is_null() {
            return;
        }
        // SAFETY: the memory is ours, and both calls wait for the one device that uses it.
        let _ = self.device.run(|| unsafe {
            match self.kind {
                HostKind::Pinned => call!(hipHostFree(self.address)),
                HostKind::Managed => call!(hipFree(self.address)),
            }
        });
    }
}
