//! Reads a struct.

use syn::Result;

use super::attributes::{entries, item};
use super::scope::{Scope, fail};
use super::sizes::{self, Member};
use crate::kernels::parameter::DIMENSIONS;
use crate::kernels::types::Struct;

pub fn parse(syntax: &syn::ItemStruct, scope: Scope) -> Result<Struct> {
    if syntax.generics.params.len() > syntax.generics.lifetimes().count() {
        return fail(
            &syntax.generics,
            "declare each instance of a C++ template on its own, with `#[cpp = \"Name<float>\"]`",
        );
    }
    let (mut items, mut members) = (Vec::new(), Vec::new());
    for field in &syntax.fields {
        let Some(name) = &field.ident else {
            return fail(field, "fields need names, those of the C++ struct");
        };
        items.push(item(name, &field.attrs, &DIMENSIONS)?);
        members.push(Member { name, ty: &field.ty, attributes: &field.attrs });
    }
    if members.is_empty() {
        return fail(&syntax.ident, "an empty struct has another size in C++ than in Rust");
    }
    let fields = items.into_iter().zip(sizes::parameters("field", &members, &[], scope)?).collect();
    let derives = (entries::<syn::Path>(&syntax.attrs, "derive")?.iter())
        .map(|path| Vec::from_iter(path.segments.iter().map(|part| part.ident.to_string())))
        .map(|parts| parts.join("::"))
        .collect();
    let item = item(&syntax.ident, &syntax.attrs, &["repr", "derive"])?;
    Struct::new(item, derives, least_align(syntax)?, fields)
        .map_or_else(|| fail(&syntax.ident, "its size overflows"), Ok)
}

/// Demands `#[repr(C)]`, and returns the `N` of `align(N)`.
fn least_align(syntax: &syn::ItemStruct) -> Result<usize> {
    let (mut is_c, mut align) = (false, 1);
    for entry in entries::<syn::Meta>(&syntax.attrs, "repr")? {
        if entry.path().is_ident("C") {
            is_c = true;
        } else if entry.path().is_ident("align") {
            align = entry.require_list()?.parse_args::<syn::LitInt>()?.base10_parse()?;
            if !usize::is_power_of_two(align) {
                return fail(&entry, "an alignment is a power of two");
            }
        } else {
            return fail(&entry, "expected `C` or `align(N)`");
        }
    }
    if is_c { Ok(align) } else { fail(&syntax.ident, "it needs `#[repr(C)]`") }
}
