//! Reads a declaration file.

mod attributes;
mod cfg;
mod function;
mod kernel;
mod scope;
mod signature;
mod sizes;
mod structure;
mod syntax;

use std::cell::RefCell;
use std::rc::Rc;

use syn::parse::Parser;
use syn::{Error, Ident, Result};

use super::declarations::{Alias, Constant, Declarations, Number, Set, Signature, Symbol};
use super::types::Type;
use attributes::{item, named};
use scope::{Scope, fail};

/// Looks up one of the variables that cargo gives a build script.
pub type Variables<'a> = &'a dyn Fn(&str) -> Option<String>;

pub fn parse(text: &str, variables: Variables) -> Result<Declarations> {
    let syntax =
        (|input: syn::parse::ParseStream| syntax::read(input, variables)).parse_str(text)?;
    let (mut all, halves) = (Declarations::default(), RefCell::default());

    // A constant's type can be an alias, and any other type can use any constant.
    let mut later = Vec::new();
    for item in &syntax.types {
        match item {
            syn::Item::Type(ty) if Scope::of(&all, &halves).scalar(&ty.ty).is_some() => {
                let parsed = alias(ty, Scope::of(&all, &halves));
                all.aliases.push(within("type", &ty.ident, parsed)?);
            }
            _ => later.push(item),
        }
    }
    for item in &syntax.constants {
        let parsed = constant(item, Scope::of(&all, &halves));
        all.constants.push(within("constant", &item.ident, parsed)?);
    }
    for item in later {
        if let syn::Item::Struct(item) = item {
            let parsed = structure::parse(item, Scope::of(&all, &halves));
            all.structs.push(Rc::new(within("struct", &item.ident, parsed)?));
        } else if let syn::Item::Type(item) = item {
            let parsed = alias(item, Scope::of(&all, &halves));
            all.aliases.push(within("type", &item.ident, parsed)?);
        }
    }

    let scope = Scope::of(&all, &halves);
    let symbols = (syntax.statics.iter())
        .map(|item| within("symbol", &item.ident, symbol(item, scope)))
        .collect::<Result<_>>()?;
    let (kernels, functions): (Vec<_>, Vec<_>) =
        syntax.functions.iter().partition(|it| matches!(it.sig.output, syn::ReturnType::Default));
    let kernels = (kernels.iter())
        .map(|item| within("kernel", &item.sig.ident, kernel::parse(item, scope)))
        .collect::<Result<Vec<_>>>()?;
    let functions = function::parse_all(&functions, scope, variables)?;
    let of_functions = functions.iter().map(|function| &function.signature);
    let signatures = Vec::from_iter(kernels.iter().map(|it| &it.signature).chain(of_functions));
    let sets = (syntax.traits.iter())
        .map(|item| within("trait", &item.ident, set(item, &signatures, scope)))
        .collect::<Result<_>>()?;
    Ok(Declarations { symbols, kernels, functions, sets, halves: halves.take(), ..all })
}

/// Makes an error say which declaration it is about.
fn within<T>(kind: &str, name: &Ident, result: Result<T>) -> Result<T> {
    result.map_err(|error| Error::new(error.span(), format!("{kind} `{name}`: {error}")))
}

fn alias(syntax: &syn::ItemType, scope: Scope) -> Result<Alias> {
    if !syntax.generics.params.is_empty() {
        return fail(&syntax.generics, "an alias has no parameters");
    }
    let checked = named(&syntax.attrs, "cpp").next().is_some();
    let item = item(&syntax.ident, &syntax.attrs, &[])?;
    Ok(Alias { item, ty: scope.value(&syntax.ty)?, checked })
}

fn constant(syntax: &syn::ItemConst, scope: Scope) -> Result<Constant> {
    let Some(ty) = scope.scalar(&syntax.ty).filter(|ty| ty.is_integer() || ty.is_float()) else {
        return fail(&syntax.ty, "expected an integer type, `f32` or `f64`");
    };
    let value = match ty.rust {
        "f32" => Number::Single(scope.float(&syntax.expr, true)? as f32),
        "f64" => Number::Double(scope.float(&syntax.expr, false)?),
        _ => Number::Integer(scope.integer(&syntax.expr)?),
    };
    Ok(Constant { item: item(&syntax.ident, &syntax.attrs, &[])?, ty, value })
}

fn symbol(syntax: &syn::ForeignItemStatic, scope: Scope) -> Result<Symbol> {
    Ok(Symbol { item: item(&syntax.ident, &syntax.attrs, &[])?, ty: scope.stored(&syntax.ty)? })
}

fn set(syntax: &syn::ItemTrait, signatures: &[&Signature], scope: Scope) -> Result<Set> {
    if syntax.supertraits.is_empty()
        || !syntax.items.is_empty()
        || syntax.generics.lt_token.is_some()
    {
        return fail(&syntax.ident, "expected only a list of templates: `trait Real: a + b {}`");
    }
    let itself = [("Self".to_owned(), Type::Generic("Self".to_owned()))];
    let scope = Scope { generics: &itself, ..scope };
    let mut members = Vec::new();
    for bound in &syntax.supertraits {
        let segment = match bound {
            syn::TypeParamBound::Trait(bound) if bound.path.segments.len() == 1 => {
                &bound.path.segments[0]
            }
            _ => return fail(bound, "expected the name of a template from this file"),
        };
        let name = &segment.ident;
        let Some(template) = signatures.iter().find(|it| *name == it.item.name) else {
            return fail(name, format!("`{name}` is no kernel or function of this file"));
        };
        let list = match &segment.arguments {
            syn::PathArguments::AngleBracketed(list) => list.clone(),
            _ if template.generics.len() == 1 => syn::parse_quote!(<Self>),
            _ if template.generics.is_empty() => {
                return fail(name, format!("`{name}` is no template, so it needs no bound"));
            }
            _ => return fail(name, format!("give all its arguments, as in `{name}<Self, f64>`")),
        };
        members.push((name.to_string(), signature::arguments(&list, &template.generics, scope)?));
    }
    Ok(Set { item: item(&syntax.ident, &syntax.attrs, &[])?, members })
}

#[cfg(test)]
mod tests;
