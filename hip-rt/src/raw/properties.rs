use std::ffi::{c_char, c_int};

use super::call::Ordinal;
use super::cause::Result;

/// The fixed facts about a device. Sizes are in bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Properties {
    /// The product's name.
    pub name: String,
    /// The architecture with its features, such as `gfx906:sramecc+:xnack-`.
    pub arch: String,
    /// All of the device's memory.
    pub total_memory: usize,
    /// The compute units (multiprocessors).
    pub compute_units: usize,
    /// The threads of a wave: 64 on a DCU.
    pub wave_width: usize,
    /// The shared memory that any block can have.
    pub shared_per_block: usize,
    /// The most shared memory of a block. A launch opts in by itself where the card asks for that.
    pub max_shared_per_block: usize,
    /// The shared memory of a compute unit.
    pub shared_per_unit: usize,
    /// The L2 cache.
    pub l2_cache: usize,
    /// The most threads of a block.
    pub max_threads_per_block: usize,
    /// The most threads that a compute unit holds at once.
    pub max_threads_per_unit: usize,
    /// The largest block along x, y and z.
    pub max_block: [usize; 3],
    /// The largest grid along x, y and z.
    pub max_grid: [usize; 3],
    /// The peak clock, in kHz.
    pub clock_khz: usize,
    /// Whether [`Stream::managed`](crate::Stream::managed) memory is supported.
    pub managed_memory: bool,
    /// The PCI domain, bus and device, such as `0000:43:00`.
    pub pci_address: String,
}

impl Properties {
    /// The architecture without its features, as `GPU_TARGETS` takes it: `gfx906`.
    pub fn target(&self) -> &str {
        hip_sys::target_of(&self.arch)
    }

    pub(crate) fn read(device: Ordinal) -> Result<Self> {
        let mut info = hip_sys::hipShimDeviceInfo::default();
        // SAFETY: `info` is writable.
        unsafe { call!(hipShimGetDeviceInfo(&mut info, device.0) as "hipGetDeviceProperties") }?;
        let [x, y, z] = info.max_grid.map(count);
        Ok(Self {
            name: string(&info.name),
            arch: string(&info.arch),
            total_memory: info.total_memory,
            compute_units: count(info.compute_units),
            wave_width: count(info.wave_width),
            shared_per_block: info.shared_per_block,
            max_shared_per_block: info.shared_per_block_opt_in,
            shared_per_unit: info.shared_per_unit,
            l2_cache: info.l2_cache,
            max_threads_per_block: count(info.max_threads_per_block),
            max_threads_per_unit: count(info.max_threads_per_unit),
            max_block: info.max_block.map(count),
            // Some HIP releases report more along y and z than others can launch.
            max_grid: [x, y.min(65_535), z.min(65_535)],
            clock_khz: count(info.clock_khz),
            managed_memory: info.managed_memory != 0,
            pci_address: format!(
                "{:04x}:{:02x}:{:02x}",
                info.pci_domain, info.pci_bus, info.pci_device
            ),
        })
    }
}

/// A count that HIP keeps in an `int`, where `UINT32_MAX` reads as -1.
pub fn count(value: c_int) -> usize {
    value as u32 as usize
}

fn string(field: &[c_char]) -> String {
    let bytes: &[u8] = bytemuck::cast_slice(field);
    String::from_utf8_lossy(bytes.split(|&byte| byte == 0).next().unwrap_or_default()).into_owned()
}
