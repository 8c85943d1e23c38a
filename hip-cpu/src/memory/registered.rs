//! The program's own memory that `hipHostRegister` has pinned.

use super::{ALLOCATIONS, Allocation, Kind};
use crate::status::{Result, Status};
use parking_lot::Mutex;
use std::collections::BTreeSet;
use std::ops::Range;
use std::sync::Arc;

static STARTS: Mutex<BTreeSet<usize>> = Mutex::new(BTreeSet::new());

pub fn add(device: usize, data: Range<usize>) -> Result {
    let mut allocations = ALLOCATIONS.write();
    let before = allocations.range(..data.end).next_back();
    Status::ALREADY_REGISTERED
        .unless(before.is_none_or(|(_, it)| it.extent().end <= data.start))?;
    // Like a variable, it has no pages of its own.
    let mut allocation = Allocation::variable(device, data.clone(), true);
    allocation.kind = Kind::Pinned;
    allocations.insert(data.start, Arc::new(allocation));
    STARTS.lock().insert(data.start);
    Ok(())
}

pub fn contains(start: usize) -> bool {
    STARTS.lock().contains(&start)
}

pub fn remove(start: usize) -> Result {
    Status::NOT_REGISTERED.unless(STARTS.lock().remove(&start))?;
    super::remove_variable(start);
    Ok(())
}
