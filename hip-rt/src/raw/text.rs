use std::ffi::{CStr, c_char};

/// Copies a string of the runtime's.
///
/// # Safety
///
/// `pointer` is null or points to a C string.
pub unsafe fn text(pointer: *const c_char) -> String {
    if pointer.is_null() {
        return String::new();
    }
    // SAFETY: the caller's promise.
    unsafe { CStr::from_ptr(pointer) }.to_string_lossy().into_owned()
}
