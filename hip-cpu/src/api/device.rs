use super::properties::Properties;
use super::{Out, give, give_if_wanted};
use crate::call::{call, call_despite_fault};
use crate::memory::PEERS;
use crate::settings::{NATIVE_ARCH, SETTINGS};
use crate::status::{Result, Status};
use crate::thread::DEVICE;
use crate::work::{capture, scheduler};

/// 6.0.0, as in `hip_version.h`.
const VERSION: i32 = 60_000_000;

pub fn ordinal(device: i32) -> Result<usize> {
    let device = usize::try_from(device).ok().filter(|&device| device < SETTINGS.devices);
    device.ok_or(Status::INVALID_DEVICE)
}

/// Fails unless the program's linked kernels and variables are loaded on the current device.
pub fn require_linked_code() -> Result {
    let has_code = |device| SETTINGS.arch(device) == NATIVE_ARCH;
    Status::NO_BINARY.unless(has_code(DEVICE.get()))?;
    // HIP 6.3 stops loading code at the first card that has none.
    Status::INVALID_KERNEL_FILE.unless(!SETTINGS.faults || (0..DEVICE.get()).all(has_code))
}

pub fn wait_for_device(device: usize) -> Result {
    scheduler::wait(scheduler::ends(|stream| stream.device == device))
}

#[unsafe(no_mangle)]
extern "C" fn hipRuntimeGetVersion(version: Out<i32>) -> Status {
    call_despite_fault("hipRuntimeGetVersion", || give(version, || Ok(VERSION)))
}

#[unsafe(no_mangle)]
extern "C" fn hipGetDeviceCount(mut count: Out<i32>) -> Status {
    give_if_wanted(count.as_deref_mut(), 0);
    call_despite_fault("hipGetDeviceCount", || give(count, || Ok(SETTINGS.devices as i32)))
}

#[unsafe(no_mangle)]
extern "C" fn hipGetDevice(device: Out<i32>) -> Status {
    call_despite_fault("hipGetDevice", || give(device, || Ok(DEVICE.get() as i32)))
}

#[unsafe(no_mangle)]
extern "C" fn hipSetDevice(device: i32) -> Status {
    call_despite_fault("hipSetDevice", || ordinal(device).map(|device| DEVICE.set(device)))
}

#[unsafe(no_mangle)]
extern "C" fn hipDeviceSynchronize() -> Status {
    call("hipDeviceSynchronize", || {
        capture::forbid_always(Status::CAPTURE_UNSUPPORTED)?;
        wait_for_device(DEVICE.get())
    })
}

#[unsafe(no_mangle)]
extern "C" fn hipGetDeviceProperties(properties: Out<Properties>, device: i32) -> Status {
    call_despite_fault("hipGetDeviceProperties", || {
        give(properties, || ordinal(device).map(Properties::of))
    })
}

#[unsafe(no_mangle)]
extern "C" fn hipDeviceGetAttribute(value: Out<i32>, attribute: u32, device: i32) -> Status {
    call_despite_fault("hipDeviceGetAttribute", || {
        give(value, || Properties::of(ordinal(device)?).attribute(attribute))
    })
}

#[unsafe(no_mangle)]
extern "C" fn hipDeviceCanAccessPeer(can: Out<i32>, device: i32, peer: i32) -> Status {
    call("hipDeviceCanAccessPeer", || give(can, || Ok((ordinal(device)? != ordinal(peer)?).into())))
}

#[unsafe(no_mangle)]
extern "C" fn hipDeviceEnablePeerAccess(peer: i32, flags: u32) -> Status {
    call("hipDeviceEnablePeerAccess", || {
        let (device, peer) = (DEVICE.get(), ordinal(peer)?);
        Status::INVALID_VALUE.unless(flags == 0)?;
        Status::INVALID_DEVICE.unless(device != peer)?;
        Status::PEER_ALREADY_ENABLED.unless(PEERS.lock().insert((device, peer)))
    })
}

#[unsafe(no_mangle)]
extern "C" fn hipDeviceDisablePeerAccess(peer: i32) -> Status {
    call("hipDeviceDisablePeerAccess", || {
        let (device, peer) = (DEVICE.get(), ordinal(peer)?);
        // Queued kernels had the access when they were launched.
        wait_for_device(device)?;
        Status::PEER_NOT_ENABLED.unless(PEERS.lock().remove(&(device, peer)))
    })
}
