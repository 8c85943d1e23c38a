//! Sorts a file's items by kind, without those that `#[cfg]` leaves out.

use std::collections::HashSet;

use syn::ext::IdentExt;
use syn::parse::ParseStream;
use syn::{Attribute, FnArg, ForeignItem, Item, Result, Token};

use super::scope::fail;
use super::{Variables, cfg};

const EXPECTED: &str = "expected `fn`, `static`, `struct`, `const`, `type` or `trait`";

#[derive(Default)]
pub struct Syntax {
    pub constants: Vec<syn::ItemConst>,
    /// Structs and aliases.
    pub types: Vec<Item>,
    pub statics: Vec<syn::ForeignItemStatic>,
    pub functions: Vec<syn::ForeignItemFn>,
    pub traits: Vec<syn::ItemTrait>,
}

pub fn read(input: ParseStream, variables: Variables) -> Result<Syntax> {
    let (mut syntax, mut names) = (Syntax::default(), HashSet::new());
    input.call(Attribute::parse_inner)?;
    while !input.is_empty() {
        let mut attrs = input.call(Attribute::parse_outer)?;
        input.parse::<syn::Visibility>()?;
        let mut left_out = Syntax::default();
        let kept = cfg::keeps(&mut attrs, variables)?;
        let into = if kept { &mut syntax } else { &mut left_out };
        let name = if input.peek(Token![use]) {
            // A type is known by the last name of its path.
            input.parse::<syn::ItemUse>()?;
            continue;
        } else if input.peek(Token![fn]) || input.peek2(Token![fn]) || input.peek(Token![unsafe]) {
            into.function(input, attrs, variables)?
        } else {
            into.other(input, attrs, variables)?
        };
        if kept && !names.insert(name.unraw()) {
            return fail(&name, format!("`{name}` is declared twice"));
        }
    }
    Ok(syntax)
}

impl Syntax {
    fn function(
        &mut self,
        input: ParseStream,
        attrs: Vec<Attribute>,
        variables: Variables,
    ) -> Result<syn::Ident> {
        let mut item = match input.parse()? {
            ForeignItem::Fn(item) => syn::ForeignItemFn { attrs, ..item },
            other => return fail(&other, "expected a signature and `;`: the body is in C++"),
        };
        fn attributes(input: &mut FnArg) -> &mut Vec<Attribute> {
            match input {
                FnArg::Receiver(receiver) => &mut receiver.attrs,
                FnArg::Typed(typed) => &mut typed.attrs,
            }
        }
        cfg::retain(&mut item.sig.inputs, attributes, variables)?;
        let name = item.sig.ident.clone();
        self.functions.push(item);
        Ok(name)
    }

    fn other(
        &mut self,
        input: ParseStream,
        attrs: Vec<Attribute>,
        variables: Variables,
    ) -> Result<syn::Ident> {
        let name;
        if input.peek(Token![static]) {
            let item = syn::ForeignItemStatic { attrs, ..input.parse()? };
            name = item.ident.clone();
            self.statics.push(item);
        } else if input.peek(Token![const]) {
            let item = syn::ItemConst { attrs, ..input.parse()? };
            name = item.ident.clone();
            self.constants.push(item);
        } else if input.peek(Token![trait]) {
            let item = syn::ItemTrait { attrs, ..input.parse()? };
            name = item.ident.clone();
            self.traits.push(item);
        } else if input.peek(Token![type]) {
            let item = syn::ItemType { attrs, ..input.parse()? };
            name = item.ident.clone();
            self.types.push(Item::Type(item));
        } else if input.peek(Token![struct]) {
            let mut item = syn::ItemStruct { attrs, ..input.parse()? };
            if let syn::Fields::Named(fields) = &mut item.fields {
                cfg::retain(&mut fields.named, |field| &mut field.attrs, variables)?;
            }
            name = item.ident.clone();
            self.types.push(Item::Struct(item));
        } else {
            return Err(input.error(EXPECTED));
        }
        Ok(name)
    }
}
