use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::atomic::Ordering;

use crate::engine::{self, rank, settings};
use crate::{Priority, Properties, Result, Stream, raw};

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
pub struct Device(pub(crate) &'static engine::device::Device);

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
    #[doc(alias = "hipGetDeviceCount")]
    pub fn count() -> Result<usize> {
        Ok(engine::device::Device::count()?)
    }

    /// Opens the card with this index. Opening it again gives the same device.
    ///
    /// # Errors
    ///
    /// There is no such card, or one of hip-rt's environment variables has a bad value.
    #[track_caller]
    #[doc(alias = "hipSetDevice")]
    pub fn new(index: usize) -> Result<Self> {
        Ok(Self(engine::device::Device::open(index)?))
    }

    /// Opens the card for this rank of a parallel job: the rank's number on its node, modulo the
    /// cards that it sees.
    ///
    /// It knows Open MPI, MPICH, MVAPICH, Intel MPI, Cray's PALS, Flux and Slurm. A rank that the
    /// scheduler shows one card takes that card, and a program started alone takes the first.
    #[track_caller]
    pub fn for_local_rank() -> Result<Self> {
        let rank = rank::local_rank(settings::variable)?;
        Self::new(rank % Self::count()?.max(1))
    }

    /// The card's index, as HIP numbers it.
    pub fn index(&self) -> usize {
        self.0.index()
    }

    /// The card's name, architecture and limits.
    #[doc(alias = "hipGetDeviceProperties")]
    pub fn properties(&self) -> &'static Properties {
        &self.0.properties
    }

    /// Makes a new stream.
    #[track_caller]
    #[doc(alias = "hipStreamCreate")]
    pub fn stream(&self) -> Result<Stream> {
        Ok(Stream::new(*self, 0)?)
    }

    /// Makes a new stream with this priority.
    #[track_caller]
    pub fn stream_with_priority(&self, priority: Priority) -> Result<Stream> {
        let (low, high) = raw::device::priorities(self.0.ordinal)?;
        let priority = match priority {
            Priority::Low => low,
            Priority::Normal => 0,
            Priority::High => high,
        };
        Ok(Stream::new(*self, priority)?)
    }

    /// Waits for all work on this device's [`Stream`]s. Unlike `hipDeviceSynchronize`, it does not
    /// spoil a capture, and it can be called inside one.
    #[track_caller]
    #[doc(alias = "hipDeviceSynchronize")]
    pub fn synchronize(&self) -> Result<()> {
        Ok(self.0.streams.finish()?)
    }

    /// Runs `call` with this device selected, while no thread captures a graph on it. It is for a
    /// library's function that calls `hipDeviceSynchronize`, which would spoil any capture.
    ///
    /// Captures that begin meanwhile wait, so `call` must not wait for one.
    ///
    /// # Errors
    ///
    /// If this thread is capturing on the device, or others go on doing so for ten seconds.
    #[track_caller]
    pub fn outside_captures<R>(&self, call: impl FnOnce() -> R) -> Result<R> {
        let _selected = self.0.ordinal.select()?;
        let _pass = self.0.capture_gate.enter(crate::engine::capture_gate::Purpose::NoCapture)?;
        Ok(call())
    }

    /// Lets this device reach `peer`'s memory directly, or gives `false` if the cards cannot. It
    /// speeds up [peer copies](crate::DeviceSlice::copy_from_peer), and lets this device's kernels
    /// read `peer`'s [shared buffers](crate::SharedBuffer).
    #[track_caller]
    #[doc(alias = "hipDeviceEnablePeerAccess")]
    pub fn enable_peer_access(&self, peer: Device) -> Result<bool> {
        Ok(self.0.enable_peer_access(peer.0)?)
    }

    /// How much memory is free now. Memory that the cache does not keep counts as free only once
    /// the device has finished the work that was queued before its drop.
    #[track_caller]
    #[doc(alias = "hipMemGetInfo")]
    pub fn memory(&self) -> Result<MemoryInfo> {
        let (free, total) = raw::device::memory(self.0.ordinal)?;
        Ok(MemoryInfo { free, cached: self.0.cache.bytes(), total })
    }

    /// Returns the memory of dropped buffers to the driver, for another library or process to
    /// have. If there is any, this waits for the device. hip-rt does it by itself before it reports
    /// a lack of memory, and when the device's last stream goes.
    pub fn empty_cache(&self) {
        self.0.empty_caches();
    }

    /// Sets how many bytes of dropped buffers are kept for reuse. The default is an eighth of the
    /// card's memory. Pinned buffers have a cache of their own, of the same size up to 512 MiB.
    pub fn set_cache_limit(&self, bytes: usize) {
        self.0.set_cache_limit(bytes);
    }

    /// Chooses how copies to and from plain slices go: staged through pinned chunks, large ones by
    /// several threads, or left to the vendor's runtime. It overrides `HIP_RT_STAGING`, whose
    /// default is to stage on `nvidia` only. [`upload_with`](crate::DeviceArray::upload_with)
    /// stages in any case.
    ///
    /// Staging uses no more threads than the process has cores, and at most 64 MiB of pinned
    /// memory for a device.
    pub fn set_staging(&self, enabled: bool) {
        self.0.staging.enabled.store(enabled, Ordering::Relaxed);
    }

    /// Whether copies are staged. See [`set_staging`](Self::set_staging).
    pub fn staging(&self) -> bool {
        self.0.staging.is_enabled()
    }
}

impl PartialEq for Device {
    fn eq(&self, other: &Self) -> bool {
        self.0.ordinal == other.0.ordinal
    }
}

impl Eq for Device {}

impl Hash for Device {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.index().hash(state);
    }
}

impl fmt::Debug for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Device").field(&self.index()).field(&self.properties().name).finish()
    }
}
