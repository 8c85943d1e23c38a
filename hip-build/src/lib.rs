//! Finds the HIP toolkit and compiles kernels from a build script.
//!
//! A package with kernels needs only `Kernels` in its `build.rs`:
//!
//! ```no_run
//! hip_build::Kernels::new("kernels/saxpy.rs").compile();
//! ```
//!
//! [`Toolkit`] and [`Compiler`] are the layer below, for builds that need more control.
//!
//! | Variable | Meaning |
//! | --- | --- |
//! | `HIP_PLATFORM` | `amd`, `nvidia` or `cpu`. Unset, the first toolkit found decides. |
//! | `DTKROOT`, `ROCM_PATH`, `CUDA_PATH` | The toolkit's folder. |
//! | `GPU_TARGETS`, `CUDAARCHS` | What to build for, such as `gfx906,gfx928` or `90`. |

pub mod cpu;

mod cards;
mod compiler;
mod cpp;
mod error;
mod jobs;
#[cfg(any(feature = "kernels", doc))]
mod kernels;
mod nvcc;
mod options;
mod platform;
mod process;
mod targets;
mod toolkit;
mod util;
mod vendor;

pub use cards::{amd_cards, nvidia_cards};
pub use compiler::{Compiler, docs_only, link};
pub use error::{Error, Result};
#[cfg(any(feature = "kernels", doc))]
pub use kernels::Kernels;
pub use options::Options;
pub use platform::Platform;
pub use process::{Printed, run};
pub use targets::Targets;
pub use toolkit::{Kind, Toolkit};
pub use vendor::Vendor;

use jobs::in_parallel;
use util::unique;
