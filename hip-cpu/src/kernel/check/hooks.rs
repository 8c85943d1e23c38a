//! What a kernel's code calls. Each runs on a fiber, and gets the `Checks` of that fiber's checker.

use super::Checker;
use super::abi::{Access, Checks, Need, Region, Stamp, Wanted};
use super::races::Touch;
use crate::kernel::abi::reason;
use crate::kernel::failure::Outcome;
use crate::kernel::fiber;

pub fn install(checks: &mut Checks) {
    checks.find = Some(find);
    checks.conflict = Some(conflict);
    checks.unwritten = Some(unwritten);
    checks.settle = Some(settle);
    checks.share = Some(share);
}

/// Stops the running thread for good if `work` fails.
///
/// # Safety
/// `checks` must be the first field of a checker, and the caller on a fiber of its block.
unsafe fn hook(checks: *mut Checks, work: impl FnOnce(&mut Checker) -> Outcome) {
    let checker = checks.cast::<Checker>();
    // SAFETY: nothing else uses the checker while its fiber runs.
    unsafe {
        if let Err(failure) = work(&mut *checker) {
            (*checker).failure = Some(failure);
            let block = (*checker).block;
            (*block).reason = reason::CHECK;
            fiber::suspend(block);
        }
    }
}

unsafe extern "C" fn find(
    checks: *mut Checks,
    access: &Access,
    address: usize,
    size: usize,
    need: Need,
    built_in: bool,
) {
    // SAFETY: the module's rule.
    unsafe {
        hook(checks, |checker| checker.find(access, Wanted { address, size, need }, built_in))
    }
}

unsafe extern "C" fn conflict(
    checks: *mut Checks,
    region: *const Region,
    word: usize,
    stamp: Stamp,
    earlier: Stamp,
    writes: bool,
    earlier_wrote: bool,
) {
    let touches = [Touch { stamp, writes }, Touch { stamp: earlier, writes: earlier_wrote }];
    // SAFETY: the module's rule, and the region is one of the checker's.
    unsafe {
        let region = *region;
        hook(checks, |checker| checker.conflict(region, word, touches));
    }
}

unsafe extern "C" fn unwritten(
    checks: *mut Checks,
    region: *const Region,
    address: usize,
    size: usize,
    stamp: Stamp,
) {
    // SAFETY: as in `conflict`. Nothing here fails at once.
    unsafe {
        let region = *region;
        (*checks.cast::<Checker>()).note_unwritten(region, address..address + size, stamp);
    }
}

unsafe extern "C" fn settle(checks: *mut Checks) {
    // SAFETY: the module's rule.
    unsafe { hook(checks, Checker::settle) }
}

unsafe extern "C" fn share(checks: *mut Checks, address: usize, size: usize) {
    // SAFETY: the module's rule.
    unsafe { hook(checks, |checker| checker.share(address, size)) }
}
