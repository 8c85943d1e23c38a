//! Finds the HIP toolkit and compiles kernels from a build script.

pub mod cpu;

mod cards;
mod compiler;
mod error;
mod kernels;
mod options;
mod platform;
mod process;
mod targets;
mod toolkit;
mod util;

pub use cards::{amd_cards, nvidia_cards};
pub use compiler::{Compiler, docs_only, link};
pub use error::{Error, Result};
pub use kernels::Kernels;
pub use options::Options;
pub use platform::Platform;
pub use process::{Printed, run};
pub use targets::Targets;
pub use toolkit::{Kind, Toolkit};

use util::{in_parallel, unique};
