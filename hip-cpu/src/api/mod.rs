//! The exported C functions, as `hip_runtime_api.h` and `hiprtc.h` declare them.
//!
//! A caller owes each function what HIP's documentation says. Handles and device addresses arrive
//! as integers, and pointers to results as `Out`.

mod copy;
mod device;
mod error;
mod event;
mod graph;
mod launch;
mod memory;
mod module;
mod properties;
mod rtc;
mod stream;
mod symbol;

use crate::status::{Result, Status};
use std::ffi::{CStr, c_char};
use std::mem::MaybeUninit;

/// Where a result goes.
type Out<'a, T> = Option<&'a mut MaybeUninit<T>>;

/// Stores a result, which is not made at all if it has nowhere to go.
fn give<T>(out: Out<'_, T>, make: impl FnOnce() -> Result<T>) -> Result {
    out.ok_or(Status::INVALID_VALUE)?.write(make()?);
    Ok(())
}

fn give_if_wanted<T>(out: Out<'_, T>, value: T) {
    if let Some(out) = out {
        out.write(value);
    }
}

/// A C string that the caller passed, or null.
#[derive(Clone, Copy)]
#[repr(transparent)]
struct Text(*const c_char);

impl Text {
    fn get(&self) -> Option<&CStr> {
        // SAFETY: only a caller makes a Text, and its string lasts for the call.
        (!self.0.is_null()).then(|| unsafe { CStr::from_ptr(self.0) })
    }
}
