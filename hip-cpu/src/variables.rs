//! Gives each device its own `__device__` and `__constant__` variables.
//!
//! Linked code knows one address for a variable, and the first device's value lives there. Every
//! other device has a copy, which is put in that place while one of its kernels runs, alone.

use crate::kernel::abi::VariableRecord;
use crate::memory;
use crate::settings::SETTINGS;
use parking_lot::{Mutex, RwLock};
use std::alloc::{self, Layout};
use std::collections::BTreeMap;
use std::sync::OnceLock;
use std::{ptr, slice};

/// By address.
static LINKED: Mutex<BTreeMap<usize, &Variable>> = Mutex::new(BTreeMap::new());

/// Write-locked while the variables hold another device's values than the first's.
static IN_PLACE: RwLock<()> = RwLock::new(());

struct Variable {
    address: usize,
    size: usize,
    writable: bool,
    /// Its address on each device after the first. They are made before any work can change it.
    copies: OnceLock<Vec<usize>>,
}

impl Variable {
    fn on(&self, device: usize) -> usize {
        let copies = || (1..SETTINGS.devices).map(|device| self.make_copy(device)).collect();
        let copies = self.copies.get_or_init(copies);
        device.checked_sub(1).map_or(self.address, |index| copies[index])
    }

    fn make_copy(&self, device: usize) -> usize {
        let (size, writable) = (self.size, self.writable);
        let layout = Layout::from_size_align(size.max(1), 256).expect("a variable fits in memory");
        // SAFETY: the layout has a size, and both the copy and the variable have `size` bytes.
        let address = unsafe {
            let copy = alloc::alloc(layout);
            if copy.is_null() {
                alloc::handle_alloc_error(layout);
            }
            copy.copy_from_nonoverlapping(self.address as *const u8, size);
            copy as usize
        };
        let record = VariableRecord { next: ptr::null(), address, size, writable, managed: false };
        memory::add_variable(device, &record);
        address
    }
}

pub fn register(record: &VariableRecord) {
    let &VariableRecord { address, size, writable, managed, .. } = record;
    memory::add_variable(0, record);
    if !managed {
        let variable =
            || &*Box::leak(Box::new(Variable { address, size, writable, copies: OnceLock::new() }));
        LINKED.lock().entry(address).or_insert_with(variable);
    }
}

/// Where `device` keeps the variable that linked code has at `symbol`.
pub fn address_on(device: usize, symbol: usize) -> usize {
    LINKED.lock().get(&symbol).map_or(symbol, |variable| variable.on(device))
}

/// Runs `work` while the addresses that linked code knows hold the values of `device`.
pub fn with_values_of(device: usize, work: impl FnOnce()) {
    if SETTINGS.devices == 1 {
        return work();
    }
    let places: Vec<_> = (LINKED.lock().values().filter(|variable| variable.writable))
        .map(|variable| {
            (variable.address as *mut u8, variable.on(device) as *mut u8, variable.size)
        })
        .collect();
    if device == 0 || places.is_empty() {
        let _first = IN_PLACE.read_recursive();
        return work();
    }
    let _alone = IN_PLACE.write();
    // SAFETY: each place and its copy have `size` bytes, and the lock keeps other work from the place.
    let saved: Vec<_> = (places.iter())
        .map(|&(place, copy, size)| unsafe {
            let values = [place, copy].map(|start| slice::from_raw_parts(start, size).to_vec());
            place.copy_from_nonoverlapping(values[1].as_ptr(), size);
            values
        })
        .collect();
    work();
    for (&(place, copy, size), [first, before]) in places.iter().zip(saved) {
        // SAFETY: as above. Only what changed is written back, since the kernel or another stream
        // may have written the copy through its own address.
        unsafe {
            for at in (0..size).filter(|&at| *place.add(at) != before[at]) {
                *copy.add(at) = *place.add(at);
            }
            place.copy_from_nonoverlapping(first.as_ptr(), size);
        }
    }
}
