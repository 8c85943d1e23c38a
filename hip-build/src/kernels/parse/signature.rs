//! Reads what kernels and functions of elements have in common.

use syn::Result;

use super::attributes::{entries, item, only};
use super::scope::{Scope, fail};
use super::sizes::{self, Member};
use crate::kernels::declarations::{Argument, Generic, Instance, Signature, angled};
use crate::kernels::parameter::{DIMENSIONS, Parameter};
use crate::kernels::types::Type;

/// `attributes` are those that the caller reads.
pub fn parse(syntax: &syn::ForeignItemFn, attributes: &[&str], scope: Scope) -> Result<Signature> {
    let signature = &syntax.sig;
    if signature.variadic.is_some() || signature.generics.where_clause.is_some() {
        return fail(&signature.ident, "a declaration has neither `...` nor `where`");
    }
    let generics = signature.generics.params.iter().map(|each| generic(each, scope));
    let generics = generics.collect::<Result<Vec<_>>>()?;
    let symbolic = generics.iter().map(|it| Argument::Type(Type::Generic(it.name().into())));
    let declared = instance(symbolic.collect(), &generics, signature, scope)?;

    let (mut instances, mut names) = (Vec::new(), Vec::new());
    for list in entries::<syn::AngleBracketedGenericArguments>(&syntax.attrs, "instances")? {
        let arguments = arguments(&list, &generics, scope)?;
        let name = angled(arguments.iter().map(Argument::to_string));
        if names.contains(&name) {
            return fail(&list, "this instance is listed twice");
        }
        names.push(name);
        instances.push(instance(arguments, &generics, signature, scope)?);
    }
    if instances.is_empty() {
        if !generics.is_empty() {
            return fail(&signature.generics, "a template needs `#[instances(<…>, <…>)]`");
        }
        instances.push(instance(Vec::new(), &generics, signature, scope)?);
    }
    Ok(Signature {
        item: item(&signature.ident, &syntax.attrs, &[&["instances"], attributes].concat())?,
        safe: matches!(signature.safety, syn::Safety::Safe(_)),
        generics,
        parameters: declared.parameters,
        output: declared.output,
        instances,
    })
}

fn generic(syntax: &syn::GenericParam, scope: Scope) -> Result<Generic> {
    match syntax {
        syn::GenericParam::Type(ty) if ty.bounds.is_empty() && ty.default.is_none() => {
            Ok(Generic::Type(ty.ident.to_string()))
        }
        syn::GenericParam::Const(constant) if constant.default.is_none() => {
            match scope.scalar(&constant.ty).filter(|ty| ty.is_integer() || ty.rust == "bool") {
                Some(ty) => Ok(Generic::Const(constant.ident.to_string(), ty)),
                None => fail(&constant.ty, "expected an integer type or `bool`"),
            }
        }
        other => fail(other, "expected `T` or `const N: usize`, with no bounds or defaults"),
    }
}

fn instance(
    arguments: Vec<Argument>,
    generics: &[Generic],
    signature: &syn::Signature,
    scope: Scope,
) -> Result<Instance> {
    let types = Vec::from_iter(generics.iter().zip(&arguments).filter_map(|pair| match pair {
        (Generic::Type(name), Argument::Type(ty)) => Some((name.clone(), ty.clone())),
        _ => None,
    }));
    let scope = Scope { generics: &types, ..scope };
    let output = match &signature.output {
        syn::ReturnType::Type(_, ty) => Some(scope.stored(ty)?),
        syn::ReturnType::Default => None,
    };
    Ok(Instance { arguments, parameters: parameters(signature, generics, scope)?, output })
}

pub fn arguments(
    list: &syn::AngleBracketedGenericArguments,
    generics: &[Generic],
    scope: Scope,
) -> Result<Vec<Argument>> {
    if list.args.len() != generics.len() {
        return fail(list, format!("expected {} template arguments", generics.len()));
    }
    generics.iter().zip(&list.args).map(|(each, syntax)| argument(each, syntax, scope)).collect()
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

fn parameters(
    signature: &syn::Signature,
    generics: &[Generic],
    scope: Scope,
) -> Result<Vec<Parameter>> {
    let mut members: Vec<Member> = Vec::new();
    for input in &signature.inputs {
        let syn::FnArg::Typed(typed) = input else {
            return fail(input, "a declaration has no `self`");
        };
        let syn::Pat::Ident(syn::PatIdent { ident, .. }) = &*typed.pat else {
            return fail(&typed.pat, "each parameter needs a name");
        };
        if members.iter().any(|earlier| earlier.name == ident) {
            return fail(ident, format!("two parameters are named `{ident}`"));
        }
        only(&typed.attrs, &[&DIMENSIONS[..], &["doc", "allow"]].concat())?;
        members.push(Member { name: ident, ty: &typed.ty, attributes: &typed.attrs });
    }
    sizes::parameters("parameter", &members, generics, scope)
}
