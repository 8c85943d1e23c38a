//! Reads a code object's symbols without loading it, which would run its initialisers.

use object::read::elf::ElfFile64;
use object::{NativeEndian, Object, ObjectSection, ObjectSymbol, ObjectSymbolTable};
use object::{Relocation, RelocationTarget};
use std::collections::BTreeMap;
use std::ffi::CString;

pub type Elf<'a> = ElfFile64<'a, NativeEndian>;

/// Each symbol that the file defines, local ones too, with its address before loading.
pub fn definitions(elf: &Elf) -> BTreeMap<CString, usize> {
    let symbols = elf.symbols().filter(|symbol| symbol.is_definition());
    symbols
        .filter_map(|it| Some((CString::new(it.name_bytes().ok()?).ok()?, it.address() as usize)))
        .collect()
}

/// The symbol to which the pointer variable `name` will point once the file is loaded.
pub fn pointee(elf: &Elf, name: &str) -> Option<CString> {
    let variable = elf.symbol_by_name(name)?;
    let mut relocations = elf.dynamic_relocations().into_iter().flatten();
    let address = match relocations.find(|(place, _)| *place == variable.address()) {
        Some((_, relocation)) => target(elf, &relocation)?,
        // A packed relocation leaves the address in the variable.
        None => {
            let section = elf.section_by_index(variable.section_index()?).ok()?;
            u64::from_ne_bytes(section.data_range(variable.address(), 8).ok()??.try_into().ok()?)
        }
    };
    // The first name in order, which puts a name before the compiler's aliases for it.
    let found = definitions(elf).into_iter().find(|(_, at)| address != 0 && *at as u64 == address);
    found.map(|(name, _)| name)
}

fn target(elf: &Elf, relocation: &Relocation) -> Option<u64> {
    let base = match relocation.target() {
        RelocationTarget::Symbol(index) => {
            elf.dynamic_symbol_table()?.symbol_by_index(index).ok()?.address()
        }
        _ => 0,
    };
    base.checked_add_signed(relocation.addend())
}
