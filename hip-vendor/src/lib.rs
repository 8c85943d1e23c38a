#![doc = include_str!("../README.md")]

mod failure;
#[cfg(platform = "cpu")]
mod host;
mod library;
mod macros;

pub use failure::Failure;
#[cfg(platform = "cpu")]
pub use host::on_host;
pub use library::{Functions, Library, Opened, Symbols};
