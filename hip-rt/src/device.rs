use std::ffi::c_int;
use std::io::{self, Write};
use std::marker::PhantomData;
use std::sync::{Mutex, Once};
use std::{fmt, ptr};

use hip_sys::hipError_t;

use crate::cache::Cache;
use crate::error::Step;
use crate::lane::Roster;
use crate::settings::Settings;
use crate::staging::Staging;

use crate::{Cause, Properties, Result, Status, lock, properties};

/// One card. Work goes to it through its [streams](Device::stream).
///
/// There is no current device to set: each call selects its own and restores the thread's.
///
/// ```
/// let device = hip_rt::Device::new(0)?;
/// println!("{} has {} bytes free", device.properties().name, device.memory()?.free);
/// # Ok::<(), hip_rt::Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Device(pub(crate) &'static State);

static OPEN: Mutex<Vec<Device>> = Mutex::new(Vec::new());

/// What all users of one card in this process share.
pub(crate) struct State {
    pub ordinal: c_int,
    /// How many cards the process sees.
    pub cards: usize,
    pub properties: Properties,
    pub settings: Settings,
    pub cache: Cache,
    pub staging: Staging,
    pub roster: Roster,
}

/// How a device's memory is used, in bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct MemoryInfo {
    /// What no process has allocated.
    pub free: usize,
    /// What dropped buffers left in this process's cache. New buffers can have it too.
    pub cached: usize,
    /// All of it.
    pub total: usize,
}

impl Device {
    /// The number of cards that this process sees, which may be 0.
    #[track_caller]
    pub fn count() -> Result<usize> {
        announce_cpu();
        // HIP 5 would abort in the first call.
        if let Some(arch) = hip_sys::card_without_code() {
            return Err(Cause::NoCode { card: properties::target(arch).to_owned() }.into());
        }
        let mut count = 0;
        // SAFETY: `count` is writable.
        match unsafe { call!(hipGetDeviceCount(&mut count)) } {
            Err(Cause::Call { status: Status(hipError_t::hipErrorNoDevice), .. }) => Ok(0),
            counted => Ok(counted.map(|()| properties::count(count))?),
        }
    }

    /// Opens the card with this index. Opening it again gives the same device.
    #[track_caller]
    pub fn new(index: usize) -> Result<Self> {
        let mut open = lock(&OPEN);
        if let Some(device) = open.iter().find(|device| device.index() == index) {
            return Ok(*device);
        }
        let settings = Settings::get()?;
        let cards = Self::count()?;
        if cards == 0 {
            return Err(Cause::NoDevice.into());
        }
        if index >= cards {
            let last = cards - 1;
            let problem = format!("there is no device {index}: this process sees 0 to {last}");
            return Err(Cause::Invalid(problem).into());
        }
        let ordinal = index as c_int;
        let properties = Properties::read(ordinal)?;
        let device = Self(Box::leak(Box::new(State {
            ordinal,
            cards,
            settings,
            cache: Cache::new(properties.total_memory / 8),
            staging: Staging::new(settings.staging),
            roster: Roster::default(),

            properties,
        })));
        open.push(device);
        Ok(device)
    }

    /// The card's index, as HIP numbers it.
    pub fn index(&self) -> usize {
        self.0.ordinal as usize
    }

    /// The card's name, architecture and limits.
    pub fn properties(&self) -> &'static Properties {
        &self.0.properties
    }

    /// How much memory is free now.
    #[track_caller]
    pub fn memory(&self) -> Result<MemoryInfo> {
        let _selected = self.select()?;
        let (mut free, mut total) = (0, 0);
        // SAFETY: both are writable.
        unsafe { call!(hipMemGetInfo(&mut free, &mut total)) }?;
        Ok(MemoryInfo { free, cached: self.0.cache.bytes(), total })
    }

    /// Waits for all work on this device's [`Stream`](crate::Stream)s. Unlike
    /// `hipDeviceSynchronize`, it does not spoil a capture on another thread.
    #[track_caller]
    pub fn synchronize(&self) -> Result<()> {
        Ok(self.0.roster.finish_all()?)
    }

    /// Lets this device reach `peer`'s memory directly, which speeds up
    /// [peer copies](crate::DeviceSlice::copy_from_peer). Gives `false` if the cards cannot.
    #[track_caller]
    pub fn enable_peer_access(&self, peer: Device) -> Result<bool> {
        if *self == peer {
            return Ok(true);
        }
        let _selected = self.select()?;
        let mut possible = 0;
        // SAFETY: `possible` is writable.
        unsafe { call!(hipDeviceCanAccessPeer(&mut possible, self.0.ordinal, peer.0.ordinal)) }?;
        if possible == 0 {
            return Ok(false);
        }
        const ALREADY: Status = Status(hipError_t::hipErrorPeerAccessAlreadyEnabled);
        // SAFETY: it takes plain numbers.
        match unsafe { call!(hipDeviceEnablePeerAccess(peer.0.ordinal, 0)) } {
            Ok(()) | Err(Cause::Call { status: ALREADY, .. }) => Ok(true),
            Err(cause) => Err(cause.into()),
        }
    }

    pub(crate) fn all_open() -> Vec<Self> {
        lock(&OPEN).clone()
    }

    /// Makes this the thread's device until the guard is dropped.
    #[inline]
    pub(crate) fn select(self) -> Step<Selected> {
        let mut current = 0;
        // SAFETY: `current` is writable.
        unsafe { call!(hipGetDevice(&mut current)) }?;
        let previous = (current != self.0.ordinal).then_some(current);
        if previous.is_some() {
            // SAFETY: it takes a plain number.
            unsafe { call!(hipSetDevice(self.0.ordinal)) }?;
        }
        Ok(Selected { previous, this_thread: PhantomData })
    }

    /// Makes a call with this device selected.
    pub(crate) fn run<R>(self, call: impl FnOnce() -> Step<R>) -> Step<R> {
        let _selected = self.select()?;
        call()
    }

    /// Fails unless something of this device is being used on it.
    pub(crate) fn must_be(self, user: Device) -> Step {
        if self == user {
            return Ok(());
        }
        Err(Cause::WrongDevice { owner: self.index(), user: user.index() })
    }
}

impl PartialEq for Device {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self.0, other.0)
    }
}

impl Eq for Device {}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Device").field(&self.index()).field(&self.properties().name).finish()
    }
}

pub(crate) struct Selected {
    previous: Option<c_int>,
    this_thread: PhantomData<*const ()>,
}

impl Drop for Selected {
    #[inline]
    fn drop(&mut self) {
        if let Some(previous) = self.previous {
            // SAFETY: it takes a plain number.
            let _ = unsafe { call!(hipSetDevice(previous)) };
        }
    }
}

/// Cargo hides a dependency's build warnings, so a forgotten `module load` is reported here.
fn announce_cpu() {
    static ONCE: Once = Once::new();
    if hip_sys::CPU_BY_DEFAULT {
        ONCE.call_once(|| {
            let _ = writeln!(
                io::stderr(),
                "hip-rt: running on the CPU, because the build found no DTK, ROCm or CUDA. For a \
                 GPU, load the toolkit's module (or set ROCM_PATH) and build again; build with \
                 HIP_PLATFORM=cpu to silence this."
            );
        });
    }
}
