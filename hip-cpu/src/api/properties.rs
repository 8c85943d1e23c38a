use crate::kernel::abi::{MAX_BLOCK_SIZE, MAX_SHARED_SIZE};
use crate::kernel::{Shape, THREADS_PER_UNIT};
use crate::settings::SETTINGS;
use crate::status::{Result, Status};

/// A `hipDeviceProp_t`.
#[repr(C)]
pub struct Properties {
    name: [u8; 256],
    arch: [u8; 256],
    total_memory: usize,
    constant_memory: usize,
    shared_per_block: usize,
    shared_per_block_opt_in: usize,
    shared_per_unit: usize,
    registers_per_block: u32,
    wave_width: u32,
    max_threads_per_block: u32,
    max_block: [u32; 3],
    max_grid: [u32; 3],
    clock_khz: u32,
    major: u32,
    minor: u32,
    compute_units: u32,
    l2_cache: u32,
    max_threads_per_unit: u32,
    managed_memory: u32,
    pci_domain: u32,
    pci_bus: u32,
    pci_device: u32,
    memory_clock_khz: u32,
    memory_bus_bits: u32,
    maps_host_memory: u32,
    concurrent_kernels: u32,
    integrated: u32,
    ecc: u32,
    compute_mode: u32,
    concurrent_managed_access: u32,
    multi_gpu_board: u32,
    cooperative_launch: u32,
    host_atomics: u32,
    pageable_memory_access: u32,
    memory_pools: u32,
}

impl Properties {
    /// The limits are those of gfx906. Each worker counts as a compute unit.
    pub fn of(device: usize) -> Self {
        let text = |text: &str| std::array::from_fn(|at| *text.as_bytes().get(at).unwrap_or(&0));
        Self {
            name: text("hip-cpu"),
            arch: text(SETTINGS.arch(device)),
            total_memory: SETTINGS.memory,
            constant_memory: i32::MAX as usize,
            shared_per_block: MAX_SHARED_SIZE,
            shared_per_block_opt_in: MAX_SHARED_SIZE,
            shared_per_unit: MAX_SHARED_SIZE,
            registers_per_block: 65536,
            wave_width: SETTINGS.wave_width,
            max_threads_per_block: MAX_BLOCK_SIZE,
            max_block: [MAX_BLOCK_SIZE; 3],
            max_grid: Shape::MAX_GRID,
            clock_khz: 1_000_000,
            major: 9,
            minor: 0,
            compute_units: SETTINGS.workers as u32,
            l2_cache: 4 << 20,
            max_threads_per_unit: THREADS_PER_UNIT,
            managed_memory: 1,
            pci_domain: 0,
            pci_bus: device as u32,
            pci_device: 0,
            memory_clock_khz: 1_000_000,
            memory_bus_bits: 4096,
            maps_host_memory: 1,
            concurrent_kernels: 1,
            integrated: 0,
            ecc: 0,
            compute_mode: 0,
            concurrent_managed_access: 1,
            multi_gpu_board: 0,
            cooperative_launch: 0,
            host_atomics: 1,
            pageable_memory_access: 0,
            memory_pools: 1,
        }
    }

    /// The field that a `hipDeviceAttribute_t` names.
    pub fn attribute(&self, attribute: u32) -> Result<i32> {
        let value = match attribute {
            0 => self.ecc,
            3 => self.maps_host_memory,
            5 => self.clock_khz,
            6 => self.compute_mode,
            8 => self.concurrent_kernels,
            9 => self.concurrent_managed_access,
            10 => self.cooperative_launch,
            15 => self.host_atomics,
            16 => self.integrated,
            17 => self.multi_gpu_board,
            19 => self.l2_cache,
            23 => self.major,
            24 => self.managed_memory,
            26..=28 => self.max_block[attribute as usize - 26],
            29..=31 => self.max_grid[attribute as usize - 29],
            56 => self.max_threads_per_block,
            57 => self.max_threads_per_unit,
            59 => self.memory_bus_bits,
            60 => self.memory_clock_khz,
            61 => self.minor,
            63 => self.compute_units,
            65 => self.pageable_memory_access,
            67 => self.pci_bus,
            68 => self.pci_device,
            69 => self.pci_domain,
            71 => self.registers_per_block,
            74 => self.shared_per_block as u32,
            75 => self.shared_per_block_opt_in as u32,
            83 => self.constant_memory as u32,
            87 => self.wave_width,
            88 => self.memory_pools,
            10002 => self.shared_per_unit as u32,
            _ => return Err(Status::INVALID_VALUE),
        };
        Ok(value as i32)
    }
}
