//! Lends the C++ layer over CUDA the search of a program's PTX.

use std::ffi::{CStr, c_char};

/// # Safety
/// `ptx` must end in a null byte.
#[unsafe(no_mangle)]
unsafe extern "C" fn hipNvidiaSplitsWave(ptx: *const c_char) -> bool {
    // SAFETY: as the caller promises.
    hip_ptx::splits_a_wave(&unsafe { CStr::from_ptr(ptx) }.to_string_lossy())
}
