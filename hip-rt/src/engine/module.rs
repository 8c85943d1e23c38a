//! Loaded code, and the variables in code.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};

use super::device::Device;
use super::lock;
use crate::raw::{self, Cause, Result, in_drop, process};

pub struct Module {
    pub raw: raw::module::Module,
    pub device: &'static Device,
}

impl Drop for Module {
    fn drop(&mut self) {
        // `hipModuleUnload` does not wait for the module's kernels.
        in_drop(self.device.streams.finish());
    }
}

/// The addresses of the variables that have a buffer.
static CLAIMED: Mutex<BTreeSet<usize>> = Mutex::new(BTreeSet::new());

/// The right to be the one buffer of a variable.
pub struct Claim {
    address: usize,
    _module: Option<Arc<Module>>,
}

impl Claim {
    /// Waits for all streams, whose kernels may be using the variable.
    pub fn new(address: usize, module: Option<Arc<Module>>) -> Result<Self> {
        process::check()?;
        if !lock(&CLAIMED).insert(address) {
            let held = "a buffer or a graph already holds the variable; drop it first";
            return Err(Cause::InUse(held));
        }
        let claim = Self { address, _module: module };
        Device::finish_all().map(|()| claim)
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        if process::check().is_ok() {
            lock(&CLAIMED).remove(&self.address);
        }
    }
}
