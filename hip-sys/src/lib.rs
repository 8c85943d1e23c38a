//! Raw bindings to the HIP runtime of ROCm and Hygon DTK.
//!
//! The functions here have one ABI in every toolkit, and each build checks that against the
//! installed headers. What differs, such as device properties, goes through the `hipShim`
//! functions. An optional function that the installed runtime lacks still links, and returns
//! [`hipError_t::hipErrorNotSupported`].
//!
//! Feature `bindgen` adds the rest of the installed headers' API, and needs libclang.

#[cfg(platform = "cpu")]
extern crate hip_cpu;

mod arrays;
#[allow(missing_docs, nonstandard_style, clippy::undocumented_unsafe_blocks)]
mod bindings;
mod guard;
#[cfg(platform = "nvidia")]
mod ptx;
mod targets;

pub use arrays::{LaunchArray, with_launch_arrays};
pub use bindings::*;
pub use guard::{captures_module_kernels, card_without_code};
pub use targets::{has_code_for, runs_on, target_of};

#[cfg(feature = "bindgen")]
#[allow(warnings, clippy::all, clippy::undocumented_unsafe_blocks)]
mod installed {
    use crate::bindings::*;
    include!(concat!(env!("OUT_DIR"), "/installed.rs"));
}
#[cfg(feature = "bindgen")]
#[allow(unused_imports, reason = "the module is empty on docs.rs")]
pub use installed::*;

const FACTS: (&str, &[&str], &str, bool, bool) = include!(concat!(env!("OUT_DIR"), "/facts.rs"));

/// The platform of this build: `amd`, `nvidia` or `cpu`.
pub const PLATFORM: &str = FACTS.0;

/// What this build's kernels are compiled for, such as `gfx906`, `sm_90` or `cpu`.
pub const TARGETS: &[&str] = FACTS.1;

/// The environment variable that sets [`TARGETS`] at build time.
pub const TARGETS_VARIABLE: &str = FACTS.2;

/// Whether the platform is `cpu` only because the build found no toolkit.
pub const CPU_BY_DEFAULT: bool = FACTS.3;

/// Whether the toolkit is Hygon's DTK.
pub const DTK: bool = FACTS.4;
