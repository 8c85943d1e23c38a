use std::collections::BTreeMap;
use std::ffi::CString;

use object::{Object, ObjectSection, ObjectSymbol, ObjectSymbolTable};
use object::{Relocation, RelocationTarget};

use crate::Elf;

/// Each symbol that an ELF file defines, local ones too, with its address before loading.
pub fn definitions(code: &[u8]) -> Option<BTreeMap<CString, usize>> {
    let elf = Elf::parse(code).ok()?;
    let symbols = elf.symbols().filter(|symbol| symbol.is_definition());
    let entry = |name: &[u8], address| Some((CString::new(name).ok()?, address as usize));
    Some(symbols.filter_map(|it| entry(it.name_bytes().ok()?, it.address())).collect())
}

/// Source to append to a program, which keeps the address of a kernel or a variable as `name`.
///
/// `expression` is as for `hiprtcAddNameExpression`: `scale<float>`, or `&table`.
pub fn address_variable(name: &str, expression: &str) -> String {
    format!(
        "\n\nextern \"C\" {{\n#ifndef __HIP_PLATFORM_CPU__\n__device__\n#endif\n\
         __attribute__((used)) const void* {name} = (const void*)({expression});\n}}\n"
    )
}

/// The symbol of what the [`address_variable`] called `name` points to.
pub fn symbol_of(code: &[u8], name: &str) -> Option<CString> {
    let elf = &Elf::parse(code).ok()?;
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
    let found =
        definitions(code)?.into_iter().find(|(_, at)| address != 0 && *at as u64 == address);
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
