//! Every allocation of the process, by address.

mod allocation;
mod mapping;
pub mod registered;
mod written;

pub use allocation::{Allocation, Kind};
pub use mapping::POISON;
pub use written::Written;

use crate::fault::{self, report};
use crate::kernel::abi::VariableRecord;
use crate::settings::{SETTINGS, spare_memory};
use crate::status::{Result, Status};
use mapping::Mapping;
use parking_lot::{Mutex, RwLock};
use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::ops::Range;
use std::sync::Arc;

/// Freed addresses stay out of use until this many later frees, or bytes of them.
const QUARANTINE_COUNT: usize = 1024;
const QUARANTINE_BYTES: usize = 4 << 30;

/// By the start of each extent. Quarantined allocations are here too.
static ALLOCATIONS: RwLock<BTreeMap<usize, Arc<Allocation>>> = RwLock::new(BTreeMap::new());

/// Bytes in use on each device, and under `None` in pinned memory.
static USED: Mutex<BTreeMap<Option<usize>, usize>> = Mutex::new(BTreeMap::new());

/// The extents of freed allocations, oldest first, and their total size.
static QUARANTINE: Mutex<(VecDeque<Range<usize>>, usize)> = Mutex::new((VecDeque::new(), 0));

/// The latest allocations that are not freed.
static NEWEST: Mutex<VecDeque<Arc<Allocation>>> = Mutex::new(VecDeque::new());
const NEWEST_COUNT: usize = 16;

/// `(device, peer)` for each device whose kernels may use a peer's memory.
pub static PEERS: Mutex<BTreeSet<(usize, usize)>> = Mutex::new(BTreeSet::new());

fn account(kind: Kind, device: usize) -> Option<usize> {
    (kind != Kind::Pinned).then_some(device)
}

pub fn used(device: usize) -> usize {
    USED.lock().get(&Some(device)).copied().unwrap_or(0)
}

/// Returns the address, which is null for no bytes.
pub fn allocate(kind: Kind, device: usize, len: usize) -> Result<usize> {
    if len == 0 {
        return Ok(0);
    }
    let account = account(kind, device);
    let limit = account.map_or_else(spare_memory, |_| SETTINGS.memory.min(isize::MAX as usize));
    {
        let mut used = USED.lock();
        let used = used.entry(account).or_default();
        Status::OUT_OF_MEMORY.unless(len <= limit - *used)?;
        *used += len;
    }
    let mapping = Mapping::new(len, SETTINGS.alignment).map_err(|error| {
        report(format_args!("the system refused to map {len} bytes: {error}"));
        refund(account, len);
        Status::OUT_OF_MEMORY
    })?;
    let address = mapping.data.start;
    let allocation = insert(Allocation::mapped(kind, device, mapping));
    let mut newest = NEWEST.lock();
    newest.truncate(NEWEST_COUNT - 1);
    newest.push_front(allocation);
    Ok(address)
}

fn refund(account: Option<usize>, len: usize) {
    USED.lock().entry(account).and_modify(|used| *used -= len);
}

fn insert(allocation: Allocation) -> Arc<Allocation> {
    let allocation = Arc::new(allocation);
    ALLOCATIONS.write().insert(allocation.extent().start, allocation.clone());
    allocation
}

/// The caller has waited for the work that may use the allocation.
pub fn free(allocation: &Allocation) -> Result {
    if let Some(address) = allocation.damage() {
        let place = allocation.locate(address);
        fault::raise(Status::ILLEGAL_ADDRESS, format_args!("earlier code wrote {place}"));
    }
    if !allocation.free() {
        report(format_args!("double free of {allocation}"));
        return Err(Status::INVALID_VALUE);
    }
    refund(account(allocation.kind, allocation.device), allocation.data.len());

    NEWEST.lock().retain(|it| it.data != allocation.data);

    let (extents, bytes) = &mut *QUARANTINE.lock();
    while extents.len() >= QUARANTINE_COUNT || *bytes > QUARANTINE_BYTES {
        let Some(oldest) = extents.pop_front() else {
            break;
        };
        *bytes -= oldest.len();
        ALLOCATIONS.write().remove(&oldest.start);
    }
    extents.push_back(allocation.extent().clone());
    *bytes += allocation.extent().len();
    fault::check()
}

pub fn add_variable(device: usize, record: &VariableRecord) {
    let data = record.address..record.address + record.size;
    insert(Allocation::variable(device, data, record.writable));
}

pub fn remove_variable(address: usize) {
    let variable = ALLOCATIONS.write().remove(&address);
    variable.inspect(|variable| _ = variable.free());
}

/// The allocation, live or recently freed, in or next to which `address` lies.
pub fn find(address: usize) -> Option<Arc<Allocation>> {
    overlapping(&(address..address.saturating_add(1)))
}

/// The last allocation whose extent has any of `addresses`.
pub fn overlapping(addresses: &Range<usize>) -> Option<Arc<Allocation>> {
    let allocations = ALLOCATIONS.read();
    let (_, allocation) = allocations.range(..addresses.end).next_back()?;
    (allocation.extent().end > addresses.start).then(|| allocation.clone())
}

pub fn newest() -> Vec<Arc<Allocation>> {
    NEWEST.lock().iter().cloned().collect()
}

pub fn live_allocations() -> Vec<Arc<Allocation>> {
    let mut allocations: Vec<_> = ALLOCATIONS.read().values().cloned().collect();
    allocations.retain(|it| !it.is_freed() && !matches!(it.kind, Kind::Variable { .. }));
    allocations
}
