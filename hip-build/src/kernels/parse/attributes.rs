//! Reads attributes.

use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::{Attribute, Ident, Result, Token};

use super::scope::fail;
use crate::kernels::types::Item;

/// Reads the docs and `#[cpp]`, and refuses attributes other than those and `others`.
pub fn item(name: &Ident, attributes: &[Attribute], others: &[&str]) -> Result<Item> {
    only(attributes, &[&["doc", "cpp"], others].concat())?;
    let cpp = named(attributes, "cpp").last().map(|it| text(&it.meta)).transpose()?;
    Ok(Item {
        name: name.to_string(),
        cpp: cpp.unwrap_or_else(|| name.unraw().to_string()),
        docs: named(attributes, "doc").map(|it| text(&it.meta)).collect::<Result<_>>()?,
        line: name.span().start().line,
    })
}

pub fn only(attributes: &[Attribute], known: &[&str]) -> Result<()> {
    match attributes.iter().find(|it| !known.iter().any(|name| it.path().is_ident(name))) {
        Some(unknown) => {
            let known: String = known.iter().map(|name| format!(", `{name}`")).collect();
            fail(unknown.path(), format!("unknown attribute: expected `cfg`{known}"))
        }
        None => Ok(()),
    }
}

pub fn named<'a>(attributes: &'a [Attribute], name: &str) -> impl Iterator<Item = &'a Attribute> {
    attributes.iter().filter(move |attribute| attribute.path().is_ident(name))
}

/// An attribute that makes sense once.
pub fn single<'a>(attributes: &'a [Attribute], name: &str) -> Result<Option<&'a Attribute>> {
    match named(attributes, name).nth(1) {
        Some(second) => fail(second.path(), format!("`{name}` is given twice")),
        None => Ok(named(attributes, name).next()),
    }
}

/// The string of `name = "string"`.
pub fn text(meta: &syn::Meta) -> Result<String> {
    match &meta.require_name_value()?.value {
        syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(text), .. }) => Ok(text.value()),
        other => fail(other, "expected a string"),
    }
}

/// The entries of `name(a, b)`.
pub fn list<T: syn::parse::Parse>(meta: &syn::Meta) -> Result<Vec<T>> {
    let list =
        meta.require_list()?.parse_args_with(Punctuated::<T, Token![,]>::parse_terminated)?;
    Ok(Vec::from_iter(list))
}

/// The entries of every `#[name(a, b)]`.
pub fn entries<T: syn::parse::Parse>(attributes: &[Attribute], name: &str) -> Result<Vec<T>> {
    let mut all = Vec::new();
    for attribute in named(attributes, name) {
        all.extend(list(&attribute.meta)?);
    }
    Ok(all)
}
