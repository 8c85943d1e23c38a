//! What all users of one card in this process share.

use std::ffi::c_int;
use std::io::{self, Write};
use std::sync::{Mutex, Once};

use super::cache::Cache;
use super::capture_gate::CaptureGate;
use super::freeing::Freeing;
use super::lock;
use super::marker::EventPool;
use super::settings::Settings;
use super::staging::Staging;
use super::stream_list::StreamList;
use crate::raw::memory::{Block, Kind};
use crate::raw::properties::Properties;
use crate::raw::status::Status;
use crate::raw::{self, Cause, Ordinal, Result, process};

/// The most pinned memory that a device's cache keeps.
const PINNED_LIMIT: usize = 512 << 20;
/// A new host buffer that is [`LARGE`] waits while more dropped ones than this are still to be freed.
const MOST_UNFREED: usize = 2 << 30;
const LARGE: usize = 1 << 20;
/// Other threads can drop buffers for ever, so a call that cannot succeed must stop trying.
const RETRIES: usize = 8;

static OPEN: Mutex<Vec<&'static Device>> = Mutex::new(Vec::new());

pub struct Device {
    pub ordinal: Ordinal,
    /// How many cards the process sees.
    pub cards: usize,
    pub properties: Properties,
    pub settings: Settings,
    pub streams: StreamList,
    pub capture_gate: CaptureGate,
    pub events: EventPool,
    pub cache: Cache,
    pub pinned_cache: Cache,
    pub freeing: &'static Freeing,
    pub staging: Staging,
}

impl Device {
    pub fn count() -> Result<usize> {
        process::check()?;
        announce_cpu();
        raw::device::count()
    }

    pub fn open(index: usize) -> Result<&'static Self> {
        process::check()?;
        let mut open = lock(&OPEN);
        if let Some(device) = open.iter().find(|device| device.index() == index) {
            return Ok(device);
        }
        let (settings, cards) = (Settings::get()?, Self::count()?);
        let last = cards.checked_sub(1).ok_or(Cause::NoDevice)?;
        if index > last {
            let problem = format!("there is no device {index}: this process sees 0 to {last}");
            return Err(Cause::Invalid(problem));
        }
        let ordinal = Ordinal(index as c_int);
        let properties = Properties::read(ordinal)?;
        let limit = properties.total_memory / 8;
        let freeing: &Freeing = Box::leak(Box::default());
        raw::thread::spawn("hip-rt-free", || freeing.serve())?;
        let device: &Self = Box::leak(Box::new(Self {
            ordinal,
            cards,
            properties,
            settings,
            streams: StreamList::default(),
            capture_gate: CaptureGate::default(),
            events: EventPool::default(),
            cache: Cache::new(limit, freeing),
            pinned_cache: Cache::new(PINNED_LIMIT, freeing),
            freeing,
            staging: Staging::new(settings.staging),
        }));
        freeing.add_user(&device.streams);
        open.push(device);
        Ok(device)
    }

    /// Waits for the streams of every open device.
    pub fn finish_all() -> Result {
        process::check()?;
        let open = lock(&OPEN).clone();
        open.iter().try_for_each(|device| device.streams.finish())
    }

    pub fn index(&self) -> usize {
        self.ordinal.0 as usize
    }

    /// Fails unless something of this device is being used on it.
    pub fn must_be(&self, user: &Self) -> Result {
        raw::device::must_match(self.ordinal, user.ordinal)
    }

    pub fn enable_peer_access(&'static self, peer: &Self) -> Result<bool> {
        let enabled = self.ordinal == peer.ordinal
            || raw::device::enable_peer_access(self.ordinal, peer.ordinal)?;
        if enabled {
            peer.freeing.add_user(&self.streams);
        }
        Ok(enabled)
    }

    /// Whether this device's kernels can read `owner`'s memory.
    pub fn reaches(&self, owner: &Self) -> bool {
        self.ordinal == owner.ordinal || owner.freeing.has_user(&self.streams)
    }

    pub fn set_cache_limit(&self, bytes: usize) {
        if process::check().is_ok() {
            self.cache.set_limit(bytes);
            self.pinned_cache.set_limit(bytes.min(PINNED_LIMIT));
            self.freeing.flush();
        }
    }

    /// Returns the memory of all dropped buffers to the driver.
    pub fn empty_caches(&self) {
        if process::check().is_ok() {
            self.cache.evict_all();
            self.pinned_cache.evict_all();
            self.freeing.flush();
        }
    }

    /// Gives back all that was kept for streams, when the last has gone.
    pub fn release_all(&self) {
        self.staging.release();
        self.empty_caches();
        self.events.clear();
    }

    /// Makes a call that needs memory, and repeats it for as long as some can be freed.
    pub fn with_room<R>(&self, mut call: impl FnMut() -> Result<R>) -> Result<R> {
        for _ in 0..RETRIES {
            let before = self.freeing.progress();
            match call() {
                Err(cause) if cause.status() == Some(Status::OUT_OF_MEMORY) => {
                    self.empty_caches();
                    if self.freeing.progress() == before {
                        return Err(cause);
                    }
                }
                result => return result,
            }
        }
        call()
    }

    /// A block from the driver.
    pub fn allocate(&self, kind: Kind, bytes: usize) -> Result<Block> {
        process::check()?;
        // The device runs out of memory harmlessly, and `with_room` then frees. The host does not,
        // so a loop of large buffers must not outrun their freeing.
        if kind != Kind::Device && bytes >= LARGE && self.freeing.host_bytes() > MOST_UNFREED {
            self.freeing.flush();
        }
        self.with_room(|| Block::new(self.ordinal, kind, bytes))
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
