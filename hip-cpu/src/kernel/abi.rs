//! The structures of `hip/cpu_detail/abi.h`, where their fields are described.

use super::check::Checks;
use std::ffi::{c_char, c_void};
use std::fmt;

pub const MAX_BLOCK_SIZE: u32 = 1024;
pub const MAX_WAVE_WIDTH: usize = 64;
pub const MAX_SHARED_SIZE: usize = 65536;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[repr(C)]
pub struct Dim3 {
    pub x: u32,
    pub y: u32,
    pub z: u32,
}

impl Dim3 {
    pub fn axes(self) -> [u32; 3] {
        [self.x, self.y, self.z]
    }

    pub fn count(self) -> u64 {
        self.axes().into_iter().map(u64::from).fold(1, u64::saturating_mul)
    }

    /// The coordinates of the `index`th point, with x running fastest.
    pub fn point(self, index: u64) -> Self {
        let (width, height) = (u64::from(self.x), u64::from(self.y));
        let row = index / width;
        Self { x: (index % width) as u32, y: (row % height) as u32, z: (row / height) as u32 }
    }
}

impl fmt::Display for Dim3 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "({}, {}, {})", self.x, self.y, self.z)
    }
}

/// Why a fiber stopped. C++ gives 1 to 5.
pub mod reason {
    /// It has no thread left to start.
    pub const IDLE: u32 = 0;
    pub const WAVE: u32 = 1;
    pub const BARRIER: u32 = 2;
    pub const ASSERTION: u32 = 3;
    pub const POLL: u32 = 4;
    pub const CONVERSION: u32 = 5;
    /// The pause's `line` is the signal, `lanes` its code, and `value` its address.
    pub const SIGNAL: u32 = 6;
    /// The checker holds the failure.
    pub const CHECK: u32 = 7;
}

#[repr(C)]
pub struct Progress {
    pub outer: *const Progress,
    pub turn: u64,
    pub position: u64,
}

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Pause {
    pub progress: *const Progress,
    pub file: *const c_char,
    pub line: u32,
    pub lanes: u64,
    pub value: u64,
}

#[repr(C)]
pub struct Block {
    pub grid: Dim3,
    pub size: Dim3,
    pub index: Dim3,
    pub wave_width: u32,
    pub next: u32,
    pub end: u32,
    pub thread: u32,
    pub ended: u32,
    pub thread_indices: *const Dim3,
    pub arguments: *const u8,
    pub run: Option<Run>,
    pub suspend: Option<Run>,
    pub fiber: *const c_void,
    pub current: *mut *mut Block,
    pub checks: *mut Checks,
    pub retries: u32,
    pub polls: u32,
    pub reason: u32,
    pub pauses: [Pause; MAX_WAVE_WIDTH],
    pub agreed: u32,
    pub active: u64,
    pub votes: u64,
    pub values: [u64; MAX_WAVE_WIDTH],
}

impl Block {
    /// The running thread's lane.
    #[inline(always)]
    pub fn lane(&self) -> usize {
        (self.thread & (self.wave_width - 1)) as usize % MAX_WAVE_WIDTH
    }
}

pub type Run = unsafe extern "C" fn(*mut Block);

#[derive(Clone, Copy)]
#[repr(C)]
pub struct Parameter {
    pub offset: usize,
    pub size: usize,
    pub is_pointer: bool,
    pub may_hold_pointers: bool,
}

#[repr(C)]
pub struct KernelRecord {
    pub next: *const KernelRecord,
    pub handle: usize,
    pub signature: *const c_char,
    pub run: Run,
    pub dynamic_shared: unsafe extern "C" fn() -> *mut u8,
    pub parameters: *const Parameter,
    pub parameter_count: usize,
    pub static_shared: usize,
    pub launch_bound: u32,
    pub checked: bool,
    pub allocates: bool,
    pub assumed_width: u32,
}

#[repr(C)]
pub struct VariableRecord {
    pub next: *const VariableRecord,
    pub address: usize,
    pub size: usize,
    pub writable: bool,
    pub managed: bool,
}
