//! Code for the device, and its launch.

#[doc(hidden)]
#[path = "generated.rs"]
pub mod __generated;
mod arg;
mod dim3;
#[expect(clippy::module_inception, reason = "each file is named after its type")]
mod kernel;
mod launch;
mod module;
mod program;
mod symbol;

pub use arg::Arg;
pub use dim3::{Dim3, Extent};
pub use kernel::Kernel;
pub use launch::Launch;
pub use module::Module;
pub use program::{CodeObject, Program};
pub use symbol::Symbol;
