use std::ffi::c_void;
use std::fmt;

use crate::engine;
use crate::raw::memory::{Block, Kind};
use crate::{Device, Result};

/// Device memory that a library uses as it likes, to be kept with its handle in a
/// [state](crate::Submission::state). It is aligned to 256 bytes, its contents are unspecified,
/// and it is freed after the work that was queued before its drop.
pub struct Workspace {
    /// Present until the drop.
    block: Option<Block>,
    device: &'static engine::device::Device,
}

impl Workspace {
    /// Allocates at least `bytes`.
    #[track_caller]
    pub fn new(device: Device, bytes: usize) -> Result<Self> {
        Ok(Self { block: Some(device.0.allocate(Kind::Device, bytes.max(1))?), device: device.0 })
    }

    /// The device's address of the first byte.
    pub fn as_ptr(&self) -> *mut c_void {
        self.block().address
    }

    /// The size.
    pub fn bytes(&self) -> usize {
        self.block().bytes
    }

    fn block(&self) -> &Block {
        self.block.as_ref().expect("the workspace is alive")
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        self.block.take().into_iter().for_each(|block| self.device.freeing.push(block));
    }
}

impl fmt::Debug for Workspace {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Workspace({} bytes at {:p})", self.bytes(), self.as_ptr())
    }
}
