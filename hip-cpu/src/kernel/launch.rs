use super::abi::{Dim3, MAX_BLOCK_SIZE, Parameter};
use super::check::Array;
use super::{Kernel, grid};
use crate::fault;
use crate::memory::{self, Allocation, Kind, Written};
use crate::settings::SETTINGS;
use crate::status::{Result, Status};
use std::fmt::Display;
use std::sync::Arc;

#[derive(Clone, Copy)]
pub struct Shape {
    pub grid: Dim3,
    pub block: Dim3,
    pub shared: usize,
}

impl Shape {
    pub const MAX_GRID: [u32; 3] = [i32::MAX as u32, 65535, 65535];

    fn check(&self, kernel: &Kernel) -> Result {
        let (grid, block, threads) = (self.grid.axes(), self.block.axes(), self.block.count());
        let fits = |axis: usize| {
            (1..=Self::MAX_GRID[axis]).contains(&grid[axis])
                && grid[axis].checked_mul(block[axis]).is_some()
        };
        let possible = (1..=MAX_BLOCK_SIZE.into()).contains(&threads) && (0..3).all(fits);
        Status::INVALID_CONFIGURATION.unless(possible)?;
        Status::LAUNCH_FAILURE.unless(threads <= kernel.record().launch_bound.into())?;
        Status::INVALID_VALUE.unless(self.shared <= kernel.max_dynamic_shared())
    }
}

pub enum Arguments<'a> {
    /// A pointer to each argument.
    Pointers(*const *const u8),
    /// All of them, each at its type's alignment.
    Packed(&'a [u8]),
}

pub struct Launch {
    pub(super) kernel: Kernel,
    pub(super) shape: Shape,
    pub(super) arguments: Vec<u8>,
    pub(super) arrays: Vec<Array>,
    device: usize,
}

impl Launch {
    /// # Safety
    /// The arguments must be those that the kernel takes.
    pub unsafe fn new(
        kernel: Kernel,
        shape: Shape,
        given: Arguments<'_>,
        device: usize,
    ) -> Result<Self> {
        let arrays = Array::take_described();
        shape.check(&kernel)?;
        let parameters = kernel.parameters();
        let len = parameters.last().map_or(0, |last| last.offset + last.size);
        let arguments = match given {
            Arguments::Packed(bytes) => bytes.get(..len).ok_or(Status::INVALID_VALUE)?.to_vec(),
            Arguments::Pointers(pointers) => {
                Status::INVALID_VALUE.unless(len == 0 || !pointers.is_null())?;
                let mut packed = vec![0; len];
                for (index, &Parameter { offset, size, .. }) in parameters.iter().enumerate() {
                    // SAFETY: the caller gives one pointer for each parameter.
                    let value = unsafe { *pointers.add(index) };
                    Status::INVALID_VALUE.unless(!value.is_null())?;
                    // SAFETY: it points to a value of this size, and `packed` has room for it.
                    unsafe { value.copy_to_nonoverlapping(packed[offset..].as_mut_ptr(), size) };
                }
                packed
            }
        };
        Ok(Self { kernel, shape, arguments, arrays, device })
    }

    pub fn run(self: &Arc<Self>) {
        if self.kernel.library.as_ref().is_some_and(|library| library.is_unloaded()) {
            return self.raise(Status::ILLEGAL_ADDRESS, "its module was unloaded before it ran");
        }
        if let Some(message) = width_mismatch(self.kernel.record().assumed_width) {
            return self.raise(Status::LAUNCH_FAILURE, message);
        }
        let pointees = self.pointees();
        if let Some(foreign) = pointees.iter().find(|it| !self.can_reach(it)) {
            let message = format!("on device {} without peer access to {foreign}", self.device);
            return self.raise(Status::ILLEGAL_ADDRESS, message);
        }
        if !self.kernel.record().checked {
            Written::anywhere();
        }
        grid::run(self);
        flush_printf();
        self.check_margins(&pointees, "wrote");
        // A struct cannot be searched for pointers, because its padding has no value.
        if self.kernel.parameters().iter().any(|it| it.may_hold_pointers) {
            self.check_margins(&memory::newest(), "it, or code before its end, wrote");
        }
    }

    /// The allocations that the kernel's pointer arguments point to.
    fn pointees(&self) -> Vec<Arc<Allocation>> {
        let pointers = self.kernel.parameters().iter().filter(|it| it.is_pointer);
        let pointers = pointers.filter_map(|it| self.arguments[it.offset..].first_chunk());
        pointers.filter_map(|&bytes| memory::find(usize::from_ne_bytes(bytes))).collect()
    }

    fn check_margins(&self, allocations: &[Arc<Allocation>], charge: &str) {
        for allocation in allocations {
            if let Some(address) = allocation.damage() {
                let place = allocation.locate(address);
                self.raise(Status::ILLEGAL_ADDRESS, format_args!("{charge} {place}"));
            }
        }
    }

    fn can_reach(&self, allocation: &Allocation) -> bool {
        allocation.kind != Kind::Device
            || allocation.device == self.device
            || allocation.is_freed()
            || memory::PEERS.lock().contains(&(self.device, allocation.device))
    }

    fn raise(&self, status: Status, message: impl Display) {
        fault::raise(status, format_args!("kernel {}: {message}", self.kernel.name()));
    }
}

fn width_mismatch(assumed: u32) -> Option<&'static str> {
    match (assumed, SETTINGS.wave_width) {
        (64, 32) => Some(
            "its source takes a wave for 64 lanes, by __GFX9__ or __AMDGCN_WAVEFRONT_SIZE, but \
             HIP_CPU_WAVE is 32",
        ),
        (32, 64) => Some(
            "its source has 64 under __HIP_PLATFORM_AMD__ and 32 elsewhere, but a wave has 64 \
             lanes here too: test __HIP_PLATFORM_CPU__ as well, or set HIP_CPU_WAVE=32",
        ),
        _ => None,
    }
}

/// Kernels print through the C library, whose buffer Rust's output would overtake.
fn flush_printf() {
    unsafe extern "C" {
        static stdout: *mut libc::FILE;
    }
    // SAFETY: the C library locks the stream, and keeps it valid for the life of the process.
    unsafe { libc::fflush(stdout) };
}
