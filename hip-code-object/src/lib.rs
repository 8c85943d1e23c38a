#![doc = include_str!("../README.md")]

mod symbols;
mod targets;

pub use symbols::{address_variable, definitions, symbol_of};
pub use targets::targets;

type Elf<'a> = object::read::elf::ElfFile64<'a, object::NativeEndian>;
