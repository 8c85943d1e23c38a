#![doc = include_str!("../README.md")]

mod failure;
mod library;
mod macros;

pub use failure::Failure;
pub use library::{Functions, Library, Opened, Symbols};
