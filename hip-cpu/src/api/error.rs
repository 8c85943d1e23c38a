use crate::status::Status;
use crate::thread::LAST_ERROR;
use crate::{fault, hazard};
use std::ffi::c_char;

#[unsafe(no_mangle)]
extern "C" fn hipGetLastError() -> Status {
    let status = hipPeekAtLastError();
    LAST_ERROR.set(Status::SUCCESS);
    status
}

#[unsafe(no_mangle)]
extern "C" fn hipPeekAtLastError() -> Status {
    hazard::enter_runtime();
    fault::check().err().unwrap_or(LAST_ERROR.get())
}

#[unsafe(no_mangle)]
extern "C" fn hipGetErrorName(status: Status) -> *const c_char {
    status.name().as_ptr()
}

#[unsafe(no_mangle)]
extern "C" fn hipGetErrorString(status: Status) -> *const c_char {
    status.description().as_ptr()
}
