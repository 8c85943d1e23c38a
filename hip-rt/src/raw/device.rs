//! Queries and settings of a device.

use std::ffi::{c_int, c_void};

use hip_sys::hipError_t;

use super::call::Ordinal;
use super::cause::{Cause, Result};
use super::properties;
use super::status::Status;

/// The number of cards that this process sees.
pub fn count() -> Result<usize> {
    // HIP 5 would abort in the first call.
    if let Some(arch) = hip_sys::card_without_code() {
        return Err(Cause::NoCode { card: hip_sys::target_of(arch).to_owned() });
    }
    let mut count = 0;
    // SAFETY: `count` is writable.
    match unsafe { call!(hipGetDeviceCount(&mut count)) } {
        Err(Cause::Call { status: Status(hipError_t::hipErrorNoDevice), .. }) => Ok(0),
        counted => counted.map(|()| properties::count(count)),
    }
}

/// The free and the total bytes.
pub fn memory(device: Ordinal) -> Result<(usize, usize)> {
    let (mut free, mut total) = (0, 0);
    // SAFETY: both are writable.
    unsafe { call!(device, hipMemGetInfo(&mut free, &mut total)) }?;
    Ok((free, total))
}

/// The lowest and the highest priority of a stream.
pub fn priorities(device: Ordinal) -> Result<(c_int, c_int)> {
    let (mut low, mut high) = (0, 0);
    // SAFETY: both are writable.
    unsafe { call!(device, hipDeviceGetStreamPriorityRange(&mut low, &mut high)) }?;
    Ok((low, high))
}

/// Lets `device` reach `peer`'s memory, or gives `false` if the cards cannot.
pub fn enable_peer_access(device: Ordinal, peer: Ordinal) -> Result<bool> {
    const ALREADY: Status = Status(hipError_t::hipErrorPeerAccessAlreadyEnabled);
    let mut possible = 0;
    // SAFETY: `possible` is writable.
    unsafe { call!(device, hipDeviceCanAccessPeer(&mut possible, device.0, peer.0)) }?;
    if possible == 0 {
        return Ok(false);
    }
    // SAFETY: it takes plain numbers.
    match unsafe { call!(device, hipDeviceEnablePeerAccess(peer.0, 0)) } {
        Ok(()) | Err(Cause::Call { status: ALREADY, .. }) => Ok(true),
        Err(cause) => Err(cause),
    }
}

/// Fails unless `address` is in managed memory or in this device's.
pub fn check_pointer(device: Ordinal, address: *mut c_void) -> Result {
    let mut info = hip_sys::hipShimPointerInfo::default();
    // SAFETY: any address may be asked about, and `info` is writable.
    unsafe {
        call!(device, hipShimGetPointerInfo(&mut info, address) as "hipPointerGetAttributes")
    }?;
    match info.memory {
        hip_sys::hipShimMemoryManaged => Ok(()),
        hip_sys::hipShimMemoryDevice => must_match(Ordinal(info.device), device),
        _ => Err(Cause::Invalid(format!("{address:p} is not device memory"))),
    }
}

/// Fails unless something of `owner`'s is being used there.
#[inline]
pub fn must_match(owner: Ordinal, user: Ordinal) -> Result {
    if owner == user {
        return Ok(());
    }
    Err(Cause::WrongDevice { owner: owner.0 as usize, user: user.0 as usize })
}
