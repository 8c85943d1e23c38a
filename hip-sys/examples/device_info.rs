//! Prints what the shim reads about the first card, using only the raw bindings.

use std::ffi::{CStr, c_char};
use std::ptr::null_mut;

use hip_sys::*;

fn main() -> Result<(), String> {
    println!("built for {PLATFORM}: {}", TARGETS.join(","));
    if let Some(arch) = card_without_code() {
        return Err(format!("no code for {arch}; rebuild with {TARGETS_VARIABLE}"));
    }

    println!("captures a module's kernels: {}", captures_module_kernels());

    let mut card = hipShimDeviceInfo::default();
    // SAFETY: `card` is writable.
    check(unsafe { hipShimGetDeviceInfo(&mut card, 0) })?;
    let text = |field: &[c_char]| {
        // SAFETY: the shim ends each text with a NUL.
        unsafe { CStr::from_ptr(field.as_ptr()) }.to_string_lossy().into_owned()
    };
    println!("card: {} ({})", text(&card.name), text(&card.arch));
    println!("pci: {}:{}:{}", card.pci_domain, card.pci_bus, card.pci_device);
    println!(
        "units: {} at {} kHz, waves of {}",
        card.compute_units, card.clock_khz, card.wave_width
    );
    println!(
        "threads: {} a block, {} a unit",
        card.max_threads_per_block, card.max_threads_per_unit
    );
    println!("largest block: {:?}, grid: {:?}", card.max_block, card.max_grid);
    println!(
        "memory: {}, L2: {}, managed: {}",
        card.total_memory, card.l2_cache, card.managed_memory
    );
    let shared = [card.shared_per_block, card.shared_per_block_opt_in, card.shared_per_unit];
    println!("shared memory for a block, on request, and for a unit: {shared:?}");
    // SAFETY: the names are C strings.
    unsafe {
        println!("profiler library: {}", hipShimProfilerPresent());
        hipShimRangePush(c"device_info".as_ptr());
        hipShimMark(c"described".as_ptr());
        hipShimRangePop();
    }

    let (mut device, mut pinned, mut managed) = (null_mut(), null_mut(), null_mut());
    // SAFETY: each call writes one pointer.
    let optional = unsafe {
        check(hipMalloc(&mut device, 8))?;
        check(hipHostMalloc(&mut pinned, 8, hipHostMallocDefault))?;
        check(hipMallocManaged(&mut managed, 8, hipMemAttachGlobal))
    };
    println!("hipMallocManaged: {optional:?}");
    let pageable = (&raw mut card).cast();
    for (name, pointer) in
        [("pageable", pageable), ("pinned", pinned), ("device", device), ("managed", managed)]
    {
        if !pointer.is_null() {
            let mut info = hipShimPointerInfo::default();
            // SAFETY: `info` is writable, and `pointer` is only looked up.
            check(unsafe { hipShimGetPointerInfo(&mut info, pointer) })?;
            println!("{name}: {info:?}");
        }
    }
    Ok(())
}

fn check(status: hipError_t) -> Result<(), String> {
    if status == hipError_t::hipSuccess {
        return Ok(());
    }
    // SAFETY: every status has a name in static memory.
    Err(unsafe { CStr::from_ptr(hipGetErrorName(status)) }.to_string_lossy().into_owned())
}
