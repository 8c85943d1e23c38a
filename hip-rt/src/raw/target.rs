//! Whether code suits a card. An AMD runtime can abort or crash when it does not, so targets are
//! compared before it sees the code.

use hip_sys::{TARGETS, TARGETS_VARIABLE, has_code_for, hipError_t, target_of};

use super::call::Ordinal;
use super::cause::{Cause, Result};
use super::device;
use super::properties::Properties;
use super::status::Status;

/// Makes a call that needs the program's linked code on a card.
pub fn with_linked_code(card: &Properties, call: impl FnOnce() -> Result) -> Result {
    let no_code = || Cause::NoCode { card: card.target().to_owned() };
    if !has_code_for(&card.arch) {
        return Err(no_code());
    }
    call().map_err(|cause| match cause.status() {
        Some(Status(hipError_t::hipErrorNoBinaryForGpu)) => no_code(),
        // HIP 6.3 stops loading code at the first card that has none.
        Some(Status(hipError_t::hipErrorInvalidKernelFile)) => mixed_cards().unwrap_or(cause),
        _ => cause,
    })
}

/// The error for a visible card that has no code, if there is one.
fn mixed_cards() -> Option<Cause> {
    let read = |index| Properties::read(Ordinal(index as i32)).ok();
    let mut cards = (0..device::count().ok()?).filter_map(read);
    let card = cards.find(|card| !has_code_for(&card.arch))?;
    let (target, built) = (card.target(), TARGETS.join(","));
    Some(Cause::Unavailable(format!(
        "this runtime cannot load the kernels while a card without code, a {target}, is visible; \
         hide it with HIP_VISIBLE_DEVICES, or rebuild with {TARGETS_VARIABLE}={built},{target}"
    )))
}

/// Fails if a module's code object is known to hold nothing for the card.
pub fn check_module(code: &[u8], card: &Properties) -> Result {
    match hip_code_object::targets(code) {
        Some(targets) if !hip_sys::runs_on(&targets, &card.arch) => Err(Cause::Invalid(format!(
            "the code object is for [{}], but the card is {}; compile it with --offload-arch={}",
            targets.join(", "),
            card.arch,
            target_of(&card.arch)
        ))),
        _ => Ok(()),
    }
}
