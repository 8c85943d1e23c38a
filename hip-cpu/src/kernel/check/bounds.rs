//! Finds the memory that an access belongs to, or says why it has none.

use super::abi::{Access, HINT_COUNT, Hint, LINE_SHIFT, REGION_COUNT, Region, Wanted, place};
use super::{Checker, program};
use crate::kernel::abi::{Block, Dim3, MAX_SHARED_SIZE};
use crate::kernel::failure::{Failure, Outcome};
use crate::memory::{self, Allocation, Kind};
use crate::status::Status;
use std::ops::Range;
use std::ptr;
use std::sync::Arc;

/// The bytes that hip-build leaves free before each shared variable, and the most after it.
const GAP_BEFORE: usize = 256;
const MAX_GAP_AFTER: usize = 4096;

/// No program has memory below this address.
const FIRST_ADDRESS: usize = 65536;

/// Why an access is refused.
enum Refusal {
    Illegal(String),
    NoRoom,
}

impl Checker {
    /// Points the hint for `access` at the region that it uses now.
    pub(super) fn find(&mut self, access: &Access, wanted: Wanted, built_in: bool) -> Outcome {
        let slot = ptr::from_ref(access) as usize / size_of::<Access>() % HINT_COUNT;
        let hint = &self.checks.hints[slot];
        // SAFETY: a hint in use points to one of the checker's regions.
        let before = ptr::eq(hint.access, access).then(|| unsafe { *hint.region });
        if hint.access.is_null() {
            self.used_hints.push(slot);
        }
        let known = &self.checks.regions[..self.checks.regions_used];
        let index =
            match known.iter().position(|it| it.holds(wanted) && (it.writable || !wanted.writes()))
            {
                Some(index) => index,
                None if built_in => self.add(Region::plain(wanted.address, wanted.size, true)),
                None => match self.region(wanted, before) {
                    Ok(region) => self.add(region),
                    Err(Refusal::NoRoom) => return Err(Failure::no_room_for_checks()),
                    Err(Refusal::Illegal(why)) => return Err(self.illegal(access, wanted, &why)),
                },
            };
        let line = (self.record().number(access) as u64) << LINE_SHIFT;
        let region = &self.checks.regions[index];
        self.checks.hints[slot] = Hint { access, region, line, shortcut: [0; 5] };
        Ok(())
    }

    fn illegal(&mut self, access: &Access, wanted: Wanted, why: &str) -> Box<Failure> {
        // An index from unwritten memory is the likelier cause.
        self.unwritten_read.take().unwrap_or_else(|| {
            // SAFETY: the access is the running kernel's.
            let place = unsafe { place(access.file(), access.line) };
            let verb = if wanted.writes() { "write" } else { "read" };
            let message = format!("{verb} of {} bytes at {place}: {why}", wanted.size);
            Failure::new(Status::ILLEGAL_ADDRESS, Some(self.block().thread), message)
        })
    }

    fn add(&mut self, region: Region) -> usize {
        let index = self.regions_added % REGION_COUNT;
        self.regions_added += 1;
        self.checks.regions[index] = region;
        self.checks.regions_used = self.regions_added.min(REGION_COUNT);
        index
    }

    /// `before` is the region that the same code used the last time.
    fn region(&self, wanted: Wanted, before: Option<Region>) -> Result<Region, Refusal> {
        let Wanted { address, size, .. } = wanted;
        let shared = || self.shared.iter().map(|(region, _)| *region);
        if let Some(region) = shared().find(|it| it.holds(wanted)) {
            return Ok(region);
        }
        if let Some(allocation) = memory::find(address) {
            return self.part_of(&allocation, wanted);
        }
        let is_in_gap = |region: &Region| {
            let gap = match region.start == self.dynamic_shared.start {
                true => 2 * MAX_SHARED_SIZE - region.size,
                false => region.size.clamp(GAP_BEFORE, MAX_GAP_AFTER),
            };
            (region.start - GAP_BEFORE..region.start + region.size + gap).contains(&address)
        };
        let overrun = shared().chain([self.dynamic_shared]).find(is_in_gap);
        let strayed = before.filter(|it| it.shared && it.distance(address) <= MAX_SHARED_SIZE);
        if let Some(region) = strayed.or(overrun) {
            return Err(Refusal::Illegal(format!(
                "out of bounds, {}",
                self.locate(region, address)
            )));
        }
        if address < FIRST_ADDRESS {
            return Err(Refusal::Illegal(format!("illegal address {address:#x}")));
        }
        if !self.is_own(address) && !program::may_hold(address) {
            let why = format!("illegal address {address:#x}, which is no device memory");
            return Err(Refusal::Illegal(why));
        }
        // A constant, or other data of the program. No gap is narrower than this piece of it.
        let start = address - address % GAP_BEFORE;
        let piece =
            Region::plain(start, (address + size).next_multiple_of(GAP_BEFORE) - start, true);
        let is_alone = memory::overlapping(&(piece.start..piece.start + piece.size)).is_none();
        let is_far = |it: Region| it.distance(address) > 2 * MAX_SHARED_SIZE;
        let is_alone = is_alone && shared().all(is_far);
        Ok(if is_alone { piece } else { Region::plain(address, size, true) })
    }

    /// The optimiser may give a load of hip-cpu's headers the line of the kernel's code beside it.
    fn is_own(&self, address: usize) -> bool {
        let (block, launch) = (self.block(), self.launch());
        let indices = launch.shape.block.count() as usize * size_of::<Dim3>();
        let parts = [
            (self.block as usize, size_of::<Block>()),
            (ptr::from_ref(self) as usize, size_of::<Self>()),
            (block.thread_indices as usize, indices),
            (block.arguments as usize, launch.arguments.len()),
        ];
        parts.iter().any(|&(start, size)| address.wrapping_sub(start) < size)
    }

    fn part_of(&self, allocation: &Arc<Allocation>, wanted: Wanted) -> Result<Region, Refusal> {
        let (Range { start, end }, address) = (allocation.data.clone(), wanted.address);
        let writable = allocation.kind != Kind::Variable { writable: false };
        let whole = Region::plain(start, end - start, writable);
        let arrays = self.launch().arrays.iter().map(|array| (array, array.region()));
        let arrays = arrays.filter(|(_, it)| (start..end).contains(&it.start));
        let best =
            arrays.min_by_key(|(_, it)| (!it.holds(wanted), it.distance(address), !it.writable));
        let region = best.map_or(whole, |(_, region)| region);
        let refuse = |verdict: &str| {
            let offset = address.wrapping_sub(region.start) as isize;
            let memory = best.map_or(allocation.to_string(), |(array, _)| array.to_string());
            Err(Refusal::Illegal(format!("{verdict}, at offset {offset} of {memory}")))
        };
        match () {
            _ if allocation.is_freed() => refuse("use after free"),
            _ if !region.holds(wanted) || !whole.holds(wanted) => refuse("out of bounds"),
            _ if region.writable => self.record().cover(allocation, region).ok_or(Refusal::NoRoom),
            _ if wanted.writes() => refuse("the kernel may only read this"),
            _ => Ok(region),
        }
    }

    /// Where `address` lies in or beside `region`, in words.
    pub(super) fn locate(&self, region: Region, address: usize) -> String {
        let Region { start, size, .. } = region;
        let memory = match () {
            _ if start == self.dynamic_shared.start => "dynamic shared memory".to_owned(),
            _ if region.shared => "static shared memory".to_owned(),
            _ => format!("device memory at {start:#x}"),
        };
        format!("at offset {} of {size} bytes of {memory}", address.wrapping_sub(start) as isize)
    }
}
