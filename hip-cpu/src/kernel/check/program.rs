//! The memory that a kernel may use although the runtime did not allocate it.

use libc::{c_int, c_void, dl_phdr_info};
use std::slice;
use std::sync::atomic::{AtomicBool, Ordering};

/// Set once a kernel that can call `malloc` or `new` has begun. Their memory is like the host's.
static HEAP_IS_OPEN: AtomicBool = AtomicBool::new(false);

pub fn open_heap() {
    HEAP_IS_OPEN.store(true, Ordering::Relaxed);
}

/// Whether `address` may be a constant, a variable of this thread, or from a kernel's `malloc`.
pub fn may_hold(mut address: usize) -> bool {
    // SAFETY: `search` takes its data for this number.
    HEAP_IS_OPEN.load(Ordering::Relaxed)
        || unsafe { libc::dl_iterate_phdr(Some(search), (&raw mut address).cast()) } != 0
}

unsafe extern "C" fn search(object: *mut dl_phdr_info, _: usize, address: *mut c_void) -> c_int {
    // SAFETY: the loader describes one object with its segments, and passes `may_hold`'s data on.
    let (object, segments, address) = unsafe {
        let segments = slice::from_raw_parts((*object).dlpi_phdr, (*object).dlpi_phnum.into());
        (&*object, segments, *address.cast::<usize>())
    };
    let is_inside = segments.iter().any(|segment| {
        let start = match segment.p_type {
            libc::PT_LOAD => object.dlpi_addr.wrapping_add(segment.p_vaddr) as usize,
            libc::PT_TLS => object.dlpi_tls_data as usize,
            _ => return false,
        };
        address.wrapping_sub(start) < segment.p_memsz as usize
    });
    is_inside.into()
}
