//! The raw layer: an owner for each kind of HIP handle, every HIP call, and every way round a
//! fault of the runtime. It knows a device only by its number.

#[macro_use]
mod call;

pub mod cause;
pub mod copy;
pub mod device;
pub mod event;
pub mod graph;
pub mod kernel;
pub mod memory;
pub mod module;
pub mod process;
pub mod profiler;
pub mod properties;
pub mod rtc;
pub mod span;
pub mod status;
pub mod stream;
pub mod target;
pub mod text;
pub mod thread;

pub use call::{Ordinal, Selected, check, in_drop};
pub use cause::{Cause, Result};
