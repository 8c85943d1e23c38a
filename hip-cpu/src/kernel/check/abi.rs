//! The structures of `hip/cpu_detail/checks_abi.h`, where their fields are described.

use crate::kernel::abi::MAX_BLOCK_SIZE;
use std::ffi::{CStr, c_char};
use std::ptr;
use std::sync::atomic::{AtomicU32, AtomicU64, AtomicUsize};

pub const HINT_COUNT: usize = 1024;
pub const REGION_COUNT: usize = 64;

/// A stamp has this many bits below its time.
pub const TIME_SHIFT: u32 = 28;

/// A time has this many bits for the block and its tick, below those of the epoch.
pub const EPOCH_SHIFT: u32 = 31;
pub const LAST_EPOCH: u64 = 31;

/// A stamp has room for this many source lines. The last number stands for all further ones.
pub const LINE_COUNT: usize = 4096;
pub const LINE_SHIFT: u32 = 6;

#[repr(C)]
pub struct Access {
    file: i32,
    pub line: u32,
    size: u32,
    operation: u32,
}

impl Access {
    pub fn file(&self) -> *const c_char {
        (ptr::from_ref(self) as usize).wrapping_add_signed(self.file as isize) as *const c_char
    }
}

/// `file:line`.
///
/// # Safety
/// `file` must come from an `Access` of a kernel that is still loaded.
pub unsafe fn place(file: *const c_char, line: u32) -> String {
    // SAFETY: hip-build ends each name with a null byte.
    format!("{}:{line}", unsafe { CStr::from_ptr(file) }.to_string_lossy())
}

#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct Stamp(u64);

impl Stamp {
    /// The block and its tick.
    pub fn time(self) -> u64 {
        (self.0 >> TIME_SHIFT) & ((1 << EPOCH_SHIFT) - 1)
    }

    pub fn thread(self) -> u32 {
        (self.0 >> 18) as u32 % 1024
    }

    pub fn line(self) -> usize {
        (self.0 >> LINE_SHIFT) as usize % LINE_COUNT
    }

    pub fn is_atomic(self) -> bool {
        self.0 & 32 != 0
    }

    /// Which of its word's bytes both accesses touch.
    pub fn common_bytes(self, other: Self) -> impl Iterator<Item = usize> {
        (0..4).filter(move |byte| (self.0 & other.0) >> byte & 1 != 0)
    }
}

#[derive(Default)]
#[repr(C)]
pub struct Cell {
    pub write: AtomicU64,
    pub read: AtomicU64,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Region {
    pub start: usize,
    pub size: usize,
    pub pitch: usize,
    pub width: usize,
    pub cells: *const Cell,
    pub epoch: u64,
    pub writable: bool,
    pub shared: bool,
    pub fresh: bool,
}

impl Region {
    /// One in which nothing is checked but the bounds.
    pub const fn plain(start: usize, size: usize, writable: bool) -> Self {
        let cells = ptr::null();
        Self {
            start,
            size,
            pitch: 0,
            width: 0,
            cells,
            epoch: 0,
            writable,
            shared: false,
            fresh: false,
        }
    }

    /// Whether it is writable makes no difference here.
    pub fn holds(&self, Wanted { address, size, need }: Wanted) -> bool {
        let offset = address.wrapping_sub(self.start);
        let has_gaps = self.pitch != 0 && need != Need::SPAN;
        let is_in_row = !has_gaps || (offset % self.pitch).saturating_add(size) <= self.width;
        offset < self.size && size <= self.size - offset && is_in_row
    }

    /// How far `address` lies outside.
    pub fn distance(&self, address: usize) -> usize {
        self.start.saturating_sub(address).max((address + 1).saturating_sub(self.start + self.size))
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(transparent)]
pub struct Need(u32);

impl Need {
    pub const SPAN: Self = Self(0);
    pub const WRITE: Self = Self(2);
}

/// The bytes of an access, and what it needs of them.
#[derive(Clone, Copy)]
pub struct Wanted {
    pub address: usize,
    pub size: usize,
    pub need: Need,
}

impl Wanted {
    pub fn writes(self) -> bool {
        self.need == Need::WRITE
    }
}

#[repr(C)]
pub struct Hint {
    pub access: *const Access,
    pub region: *const Region,
    pub line: u64,
    /// The rest of its fields, which only the kernel's code uses. Zeros match no access.
    pub shortcut: [u64; 5],
}

#[repr(C)]
pub struct Signals {
    pub released: AtomicU32,
    pub signalled: AtomicU32,
}

/// Each has a cache line of its own.
#[derive(Default)]
#[repr(C, align(128))]
pub struct Store {
    pub start: AtomicUsize,
    pub end: AtomicUsize,
}

#[repr(C)]
pub struct Checks {
    pub origin: u64,
    pub barrier: u64,
    pub now: u64,
    pub tick: u64,
    pub last_tick: u64,
    pub stepped: [u64; MAX_BLOCK_SIZE as usize],
    pub released: [u64; 32],
    pub acquired: [u64; 32],
    pub signals: *const Signals,
    pub store: *const Store,
    pub has_acquired: bool,
    pub has_doubts: bool,
    pub regions_used: usize,
    pub find: Option<unsafe extern "C" fn(*mut Self, &Access, usize, usize, Need, bool)>,
    pub conflict: Option<Conflict>,
    pub unwritten: Option<unsafe extern "C" fn(*mut Self, *const Region, usize, usize, Stamp)>,
    pub settle: Option<unsafe extern "C" fn(*mut Self)>,
    pub share: Option<unsafe extern "C" fn(*mut Self, usize, usize)>,
    pub regions: [Region; REGION_COUNT],
    pub hints: [Hint; HINT_COUNT],
}

type Conflict = unsafe extern "C" fn(*mut Checks, *const Region, usize, Stamp, Stamp, bool, bool);
