//! Reads a declaration file.

use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;

use syn::ext::IdentExt;
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Attribute, Error, Ident, Result, Token};

use super::declarations::{
    Argument, Constant, Declarations, Generic, Instance, Kernel, Parameter, Symbol,
};
use super::scope::{Scope, fail, plain_name};
use super::types::{Item, Scalar, Struct, Type};

/// The items of a file, by kind.
#[derive(Default)]
struct Syntax {
    constants: Vec<syn::ItemConst>,
    structs: Vec<syn::ItemStruct>,
    statics: Vec<syn::ForeignItemStatic>,
    functions: Vec<syn::ForeignItemFn>,
}

pub fn parse(text: &str) -> Result<Declarations> {
    let syntax = items.parse_str(text)?;
    let halves = RefCell::default();
    let empty = Scope { constants: &[], structs: &[], generics: &[], halves: &halves };

    let mut constants = Vec::new();
    for item in &syntax.constants {
        let parsed = constant(item, Scope { constants: &constants, ..empty });
        constants.push(within("constant", &item.ident, parsed)?);
    }
    let scope = Scope { constants: &constants, ..empty };
    let mut structs = Vec::new();
    for item in &syntax.structs {
        let parsed = structure(item, Scope { structs: &structs, ..scope });
        structs.push(Rc::new(within("struct", &item.ident, parsed)?));
    }
    let scope = Scope { structs: &structs, ..scope };
    let symbols = (syntax.statics.iter())
        .map(|item| within("symbol", &item.ident, symbol(item, scope)))
        .collect::<Result<_>>()?;
    let kernels = (syntax.functions.iter())
        .map(|item| within("kernel", &item.sig.ident, kernel(item, scope)))
        .collect::<Result<_>>()?;
    Ok(Declarations { constants, structs, symbols, kernels, halves: halves.take() })
}

fn items(input: ParseStream) -> Result<Syntax> {
    let mut syntax = Syntax::default();
    let mut names = HashSet::new();
    input.call(Attribute::parse_inner)?;
    while !input.is_empty() {
        let ahead = input.fork();
        ahead.call(Attribute::parse_outer)?;
        ahead.parse::<syn::Visibility>()?;
        let name = if ahead.peek(Token![fn]) || ahead.peek(Token![unsafe]) {
            add(input, &mut syntax.functions)?.sig.ident.clone()
        } else if ahead.peek(Token![static]) {
            add(input, &mut syntax.statics)?.ident.clone()
        } else if ahead.peek(Token![struct]) {
            add(input, &mut syntax.structs)?.ident.clone()
        } else if ahead.peek(Token![const]) {
            add(input, &mut syntax.constants)?.ident.clone()
        } else {
            return Err(ahead.error("expected `fn`, `static`, `struct` or `const`"));
        };
        if !names.insert(name.unraw()) {
            return fail(&name, format!("`{name}` is declared twice"));
        }
    }
    Ok(syntax)
}

fn add<'a, T: syn::parse::Parse>(input: ParseStream, list: &'a mut Vec<T>) -> Result<&'a T> {
    list.push(input.parse()?);
    Ok(&list[list.len() - 1])
}

/// Makes an error say which declaration it is about.
fn within<T>(kind: &str, name: &Ident, result: Result<T>) -> Result<T> {
    result.map_err(|error| Error::new(error.span(), format!("{kind} `{name}`: {error}")))
}

/// Reads the docs and `#[cpp]`, and refuses attributes other than those and `others`.
fn item(name: &Ident, attributes: &[Attribute], others: &[&str]) -> Result<Item> {
    let mut item = Item {
        name: name.to_string(),
        cpp: name.unraw().to_string(),
        docs: Vec::new(),
        line: name.span().start().line,
    };
    for attribute in attributes {
        let path = attribute.path();
        if path.is_ident("doc") {
            item.docs.push(text(attribute)?);
        } else if path.is_ident("cpp") {
            item.cpp = text(attribute)?;
        } else if !others.iter().any(|other| path.is_ident(other)) {
            let others: String = others.iter().map(|other| format!(", `{other}`")).collect();
            return fail(path, format!("unknown attribute: expected docs, `cpp`{others}"));
        }
    }
    Ok(item)
}

fn text(attribute: &Attribute) -> Result<String> {
    match &attribute.meta.require_name_value()?.value {
        syn::Expr::Lit(syn::ExprLit { lit: syn::Lit::Str(text), .. }) => Ok(text.value()),
        other => fail(other, "expected a string"),
    }
}

/// The entries of every `#[name(a, b)]`.
fn entries<T: syn::parse::Parse>(attributes: &[Attribute], name: &str) -> Result<Vec<T>> {
    let mut all = Vec::new();
    for attribute in attributes.iter().filter(|attribute| attribute.path().is_ident(name)) {
        all.extend(attribute.parse_args_with(Punctuated::<T, Token![,]>::parse_terminated)?);
    }
    Ok(all)
}

fn scalar(ty: &syn::Type) -> Option<&'static Scalar> {
    Scalar::named(&plain_name(ty)?)
}

fn constant(syntax: &syn::ItemConst, scope: Scope) -> Result<Constant> {
    let Some(ty) = scalar(&syntax.ty).filter(|ty| ty.is_integer()) else {
        return fail(&syntax.ty, "expected an integer type");
    };
    let value = scope.integer(&syntax.expr)?;
    Ok(Constant { item: item(&syntax.ident, &syntax.attrs, &[])?, ty, value })
}

fn symbol(syntax: &syn::ForeignItemStatic, scope: Scope) -> Result<Symbol> {
    Ok(Symbol { item: item(&syntax.ident, &syntax.attrs, &[])?, ty: scope.stored(&syntax.ty)? })
}

fn structure(syntax: &syn::ItemStruct, scope: Scope) -> Result<Struct> {
    if !syntax.generics.params.is_empty() {
        return fail(
            &syntax.generics,
            "declare each instance of a C++ template on its own, with `#[cpp = \"Name<float>\"]`",
        );
    }
    let mut members = Vec::new();
    for field in &syntax.fields {
        let Some(name) = &field.ident else {
            return fail(field, "fields need names, those of the C++ struct");
        };
        members.push((item(name, &field.attrs, &[])?, scope.value(&field.ty)?));
    }
    if members.is_empty() {
        return fail(&syntax.ident, "an empty struct has another size in C++ than in Rust");
    }
    let derives = (entries::<syn::Path>(&syntax.attrs, "derive")?.iter())
        .map(|path| Vec::from_iter(path.segments.iter().map(|part| part.ident.to_string())))
        .map(|parts| parts.join("::"))
        .collect();
    let item = item(&syntax.ident, &syntax.attrs, &["repr", "derive"])?;
    Struct::new(item, derives, least_align(syntax)?, members)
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

fn kernel(syntax: &syn::ForeignItemFn, scope: Scope) -> Result<Kernel> {
    let signature = &syntax.sig;
    if let syn::ReturnType::Type(_, ty) = &signature.output {
        return fail(ty, "a kernel returns nothing");
    }
    if signature.variadic.is_some() || signature.generics.where_clause.is_some() {
        return fail(&signature.ident, "a kernel has neither `...` nor `where`");
    }
    let generics = signature.generics.params.iter().map(generic).collect::<Result<Vec<_>>>()?;
    let symbolic: Vec<_> = (generics.iter())
        .filter(|generic| matches!(generic, Generic::Type(_)))
        .map(|generic| (generic.name().into(), Type::Generic(generic.name().into())))
        .collect();
    let declared = parameters(signature, Scope { generics: &symbolic, ..scope })?;

    let mut instances: Vec<Instance> = Vec::new();
    for list in entries::<syn::AngleBracketedGenericArguments>(&syntax.attrs, "instances")? {
        let instance = instance(&list, &generics, signature, scope)?;
        if instances.iter().any(|earlier| earlier.arguments == instance.arguments) {
            return fail(&list, "this instance is listed twice");
        }
        instances.push(instance);
    }
    if instances.is_empty() {
        if !generics.is_empty() {
            return fail(&signature.generics, "a template needs `#[instances(<…>, <…>)]`");
        }
        let parameters = parameters(signature, scope)?;
        instances.push(Instance { arguments: Vec::new(), parameters });
    }
    let item = item(&signature.ident, &syntax.attrs, &["instances"])?;
    Ok(Kernel { item, generics, parameters: declared, instances })
}

fn generic(syntax: &syn::GenericParam) -> Result<Generic> {
    match syntax {
        syn::GenericParam::Type(ty) if ty.bounds.is_empty() && ty.default.is_none() => {
            Ok(Generic::Type(ty.ident.to_string()))
        }
        syn::GenericParam::Const(constant) if constant.default.is_none() => {
            match scalar(&constant.ty).filter(|ty| ty.is_integer() || ty.rust == "bool") {
                Some(ty) => Ok(Generic::Const(constant.ident.to_string(), ty)),
                None => fail(&constant.ty, "expected an integer type or `bool`"),
            }
        }
        other => fail(other, "expected `T` or `const N: usize`, with no bounds or defaults"),
    }
}

fn instance(
    list: &syn::AngleBracketedGenericArguments,
    generics: &[Generic],
    signature: &syn::Signature,
    scope: Scope,
) -> Result<Instance> {
    if list.args.len() != generics.len() {
        return fail(list, format!("expected {} template arguments", generics.len()));
    }
    let (mut arguments, mut types) = (Vec::new(), Vec::new());
    for (generic, syntax) in generics.iter().zip(&list.args) {
        let argument = argument(generic, syntax, scope)?;
        if let Argument::Type(ty) = &argument {
            types.push((generic.name().into(), ty.clone()));
        }
        arguments.push(argument);
    }
    let parameters = parameters(signature, Scope { generics: &types, ..scope })?;
    Ok(Instance { arguments, parameters })
}

fn argument(generic: &Generic, syntax: &syn::GenericArgument, scope: Scope) -> Result<Argument> {
    use syn::{Expr, ExprLit, ExprPath, GenericArgument as Given, Lit};
    match (generic, syntax) {
        (Generic::Type(_), Given::Type(ty)) => match scope.stored(ty)? {
            Type::Array(..) => fail(ty, "declare the C++ type as a struct, and name that here"),
            resolved => Ok(Argument::Type(resolved)),
        },
        (Generic::Const(_, ty), Given::Const(expr)) if ty.is_integer() => {
            scope.integer(expr).map(Argument::Integer)
        }
        // A constant's name looks like a type.
        (Generic::Const(_, ty), Given::Type(syn::Type::Path(name))) if ty.is_integer() => {
            let name = ExprPath { attrs: Vec::new(), qself: None, path: name.path.clone() };
            scope.integer(&Expr::Path(name)).map(Argument::Integer)
        }
        (Generic::Const(..), Given::Const(Expr::Lit(ExprLit { lit: Lit::Bool(flag), .. }))) => {
            Ok(Argument::Bool(flag.value))
        }
        _ => fail(syntax, format!("this does not fit the parameter `{}`", generic.name())),
    }
}

fn parameters(signature: &syn::Signature, scope: Scope) -> Result<Vec<Parameter>> {
    let mut parameters: Vec<Parameter> = Vec::new();
    for input in &signature.inputs {
        let syn::FnArg::Typed(typed) = input else {
            return fail(input, "a kernel has no `self`");
        };
        let syn::Pat::Ident(syn::PatIdent { ident, .. }) = &*typed.pat else {
            return fail(&typed.pat, "each parameter needs a name");
        };
        if parameters.iter().any(|earlier| *ident == earlier.name) {
            return fail(ident, format!("two parameters are named `{ident}`"));
        }
        let (ty, memory) = within("parameter", ident, scope.parameter(&typed.ty))?;
        let line = ident.span().start().line;
        parameters.push(Parameter { name: ident.to_string(), line, ty, memory });
    }
    Ok(parameters)
}

#[cfg(test)]
mod tests;
