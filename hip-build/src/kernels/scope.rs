//! Resolves the types and numbers that a declaration mentions.

use std::cell::RefCell;
use std::rc::Rc;

use syn::spanned::Spanned;
use syn::{Error, Result};

use super::declarations::{Constant, Memory};
use super::types::{Scalar, Struct, Type};

/// The names that a declaration can use.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub constants: &'a [Constant],
    pub structs: &'a [Rc<Struct>],
    /// What each type parameter stands for.
    pub generics: &'a [(String, Type)],
    /// Collects the half-precision types that were mentioned.
    pub halves: &'a RefCell<Vec<&'static Scalar>>,
}

impl Scope<'_> {
    /// A parameter's type: a value, or borrowed device memory and its elements.
    pub fn parameter(self, ty: &syn::Type) -> Result<(Type, Option<Memory>)> {
        let optional = wrapped(ty, "Option");
        let reference = match optional.unwrap_or(ty) {
            syn::Type::Reference(reference) => reference,
            _ if optional.is_some() => {
                return fail(ty, "only device memory can be optional, as in `Option<&[T]>`");
            }
            _ => return Ok((self.value(ty)?, None)),
        };
        let (element, matrix) = match (&*reference.elem, wrapped(&reference.elem, "Matrix")) {
            (syn::Type::Slice(slice), _) => (&*slice.elem, false),
            (_, Some(element)) => (element, true),
            _ => {
                return fail(
                    ty,
                    "a kernel cannot follow a reference to host memory: pass the value itself, \
                     or device memory as `&[T]` or `&Matrix<T>`",
                );
            }
        };
        let memory = Memory {
            mutable: reference.mutability.is_some(),
            matrix,
            optional: optional.is_some(),
        };
        Ok((self.stored(element)?, Some(memory)))
    }

    /// A type that hip-rt can keep in device memory.
    pub fn stored(self, ty: &syn::Type) -> Result<Type> {
        let resolved = self.value(ty)?;
        match resolved.why_not_pod() {
            Some(why) => fail(ty, format!("device memory cannot hold `{resolved}`: {why}")),
            None => Ok(resolved),
        }
    }

    pub fn value(self, ty: &syn::Type) -> Result<Type> {
        match ty {
            syn::Type::Array(array) => match usize::try_from(self.integer(&array.len)?) {
                Ok(len @ 1..) => Ok(Type::Array(Box::new(self.value(&array.elem)?), len)),
                _ => fail(&array.len, "an array needs at least one element"),
            },
            syn::Type::Ptr(pointer) => Ok(Type::Pointer {
                mutable: matches!(pointer.mutability, syn::PointerMutability::Mut(_)),
                pointee: match plain_name(&pointer.elem).as_deref() {
                    Some("c_void") => None,
                    _ => Some(Box::new(self.value(&pointer.elem)?)),
                },
            }),
            _ => match plain_name(ty).and_then(|name| self.named(&name)) {
                Some(resolved) => Ok(resolved),
                None => fail(
                    ty,
                    "unknown type: expected a Rust number such as `i32` or `f32`, `bool`, an \
                     array, a raw pointer, or a `#[repr(C)]` struct from this file (a struct's \
                     fields can use those above it)",
                ),
            },
        }
    }

    fn named(self, name: &str) -> Option<Type> {
        if let Some((_, ty)) = self.generics.iter().find(|(generic, _)| generic == name) {
            return Some(ty.clone());
        }
        if let Some(declared) = self.structs.iter().find(|declared| declared.item.name == name) {
            return Some(Type::Struct(Rc::clone(declared)));
        }
        let scalar = Scalar::named(name)?;
        if scalar.is_half() && !self.halves.borrow().contains(&scalar) {
            self.halves.borrow_mut().push(scalar);
        }
        Some(Type::Scalar(scalar))
    }

    /// An integer literal, a declared constant, or arithmetic on those.
    pub fn integer(self, expr: &syn::Expr) -> Result<i128> {
        use syn::{BinOp, Expr, ExprLit, Lit, UnOp};
        let value = match expr {
            Expr::Lit(ExprLit { lit: Lit::Int(literal), .. }) => Some(literal.base10_parse()?),
            Expr::Paren(inner) => Some(self.integer(&inner.expr)?),
            Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => {
                self.integer(&unary.expr)?.checked_neg()
            }
            Expr::Path(name) => (self.constants.iter())
                .find(|constant| name.path.is_ident(&constant.item.name))
                .map(|constant| constant.value),
            Expr::Binary(binary) => {
                let (left, right) = (self.integer(&binary.left)?, self.integer(&binary.right)?);
                match binary.op {
                    BinOp::Add(_) => left.checked_add(right),
                    BinOp::Sub(_) => left.checked_sub(right),
                    BinOp::Mul(_) => left.checked_mul(right),
                    BinOp::Div(_) => left.checked_div(right),
                    BinOp::Shl(_) => (u32::try_from(right).ok())
                        .and_then(|bits| left.checked_mul(2_i128.checked_pow(bits)?)),
                    _ => None,
                }
            }
            _ => None,
        };
        match value {
            Some(value) if (i64::MIN.into()..=u64::MAX.into()).contains(&value) => Ok(value),
            _ => fail(
                expr,
                "expected a 64-bit integer: a literal, a `const` from this file, or \
                 `+`, `-`, `*`, `/` and `<<` on those",
            ),
        }
    }
}

/// The last name of a path without generic arguments: `f16` for `half::f16`.
pub fn plain_name(ty: &syn::Type) -> Option<String> {
    let segment = last_segment(ty)?;
    segment.arguments.is_none().then(|| segment.ident.to_string())
}

/// The `T` of `wrapper<T>`.
fn wrapped<'a>(ty: &'a syn::Type, wrapper: &str) -> Option<&'a syn::Type> {
    let segment = last_segment(ty).filter(|segment| segment.ident == wrapper)?;
    let syn::PathArguments::AngleBracketed(arguments) = &segment.arguments else {
        return None;
    };
    match arguments.args.first()? {
        syn::GenericArgument::Type(inner) if arguments.args.len() == 1 => Some(inner),
        _ => None,
    }
}

fn last_segment(ty: &syn::Type) -> Option<&syn::PathSegment> {
    match ty {
        syn::Type::Path(path) if path.qself.is_none() => path.path.segments.last(),
        _ => None,
    }
}

pub fn fail<T>(place: &impl Spanned, message: impl std::fmt::Display) -> Result<T> {
    Err(Error::new(place.span(), message))
}
