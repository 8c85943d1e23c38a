//! Resolves the types and numbers that a declaration mentions.

use std::cell::RefCell;
use std::rc::Rc;

use syn::spanned::Spanned;
use syn::{Error, Result};

use crate::kernels::declarations::{Alias, Constant, Declarations, Number};
use crate::kernels::parameter::Memory;
use crate::kernels::types::{Scalar, Struct, Type};

const COMPLEX_PARTS: &str = "a complex number's parts are `f32` or `f64`";

/// The names that a declaration can use.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub aliases: &'a [Alias],
    pub constants: &'a [Constant],
    pub structs: &'a [Rc<Struct>],
    /// What each type parameter stands for.
    pub generics: &'a [(String, Type)],
    /// Collects the half-precision types that were mentioned.
    pub halves: &'a RefCell<Vec<&'static Scalar>>,
}

impl<'a> Scope<'a> {
    /// All that is declared so far.
    pub fn of(all: &'a Declarations, halves: &'a RefCell<Vec<&'static Scalar>>) -> Self {
        let Declarations { aliases, constants, structs, .. } = all;
        Self { aliases, constants, structs, generics: &[], halves }
    }

    /// A parameter's type: a value, or borrowed device memory and its elements.
    pub fn parameter(self, ty: &syn::Type) -> Result<(Type, Option<Memory>)> {
        let optional = wrapped(ty, "Option");
        let reference = match optional.unwrap_or(ty) {
            syn::Type::Reference(reference) => reference,
            _ if optional.is_some() => {
                return fail(ty, "only device memory can be optional, as in `Option<&[T]>`");
            }
            _ => return Ok((self.any(ty)?, None)),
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

    /// A type that borrows nothing.
    pub fn value(self, ty: &syn::Type) -> Result<Type> {
        let resolved = self.any(ty)?;
        if resolved.holds_arrays() {
            let problem = "borrows arrays, so it can only be a kernel's parameter or a field";
            return fail(ty, format!("`{resolved}` {problem}"));
        }
        Ok(resolved)
    }

    pub fn scalar(self, ty: &syn::Type) -> Option<&'static Scalar> {
        match self.any(ty) {
            Ok(Type::Scalar(scalar)) => Some(scalar),
            _ => None,
        }
    }

    fn any(self, ty: &syn::Type) -> Result<Type> {
        if let Some(part) = wrapped(ty, "Complex") {
            return match self.value(part)? {
                Type::Scalar(scalar) if !scalar.is_float() => fail(part, COMPLEX_PARTS),
                part @ (Type::Scalar(_) | Type::Generic(_)) => Ok(Type::Complex(Box::new(part))),
                _ => fail(part, COMPLEX_PARTS),
            };
        }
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
                    "unknown type: expected a number such as `i32`, `c_int` or `Complex<f32>`, \
                     `bool`, an array, a raw pointer, or an alias or `#[repr(C)]` struct from this \
                     file (those can use the ones above them)",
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
        if let Some(alias) = self.aliases.iter().find(|alias| alias.item.name == name) {
            return Some(alias.ty.clone());
        }
        if let Some(bits @ ("32" | "64")) = name.strip_prefix("Complex") {
            return Some(Type::Complex(Box::new(self.named(&format!("f{bits}"))?)));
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
            Expr::Path(name) => match self.constant(name) {
                Some(Number::Integer(value)) => Some(value),
                _ => None,
            },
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

    /// A literal, a declared constant, or arithmetic on those, with each step rounded as Rust does.
    pub fn float(self, expr: &syn::Expr, single: bool) -> Result<f64> {
        use syn::{BinOp, Expr, ExprLit, Lit, UnOp};
        let value = match expr {
            Expr::Lit(ExprLit { lit: Lit::Float(literal), .. }) if single => {
                Some(literal.base10_parse::<f32>()?.into())
            }
            Expr::Lit(ExprLit { lit: Lit::Float(literal), .. }) => Some(literal.base10_parse()?),
            Expr::Paren(inner) => Some(self.float(&inner.expr, single)?),
            Expr::Unary(unary) if matches!(unary.op, UnOp::Neg(_)) => {
                Some(-self.float(&unary.expr, single)?)
            }
            Expr::Path(name) => match self.constant(name) {
                Some(Number::Single(value)) => Some(value.into()),
                Some(Number::Double(value)) => Some(value),
                _ => None,
            },
            Expr::Cast(cast) => Some(match self.integer(&cast.expr) {
                Ok(integer) => integer as f64,
                Err(_) => self.float(&cast.expr, false)?,
            }),
            Expr::Binary(binary) => {
                let left = self.float(&binary.left, single)?;
                let right = self.float(&binary.right, single)?;
                match binary.op {
                    BinOp::Add(_) => Some(left + right),
                    BinOp::Sub(_) => Some(left - right),
                    BinOp::Mul(_) => Some(left * right),
                    BinOp::Div(_) => Some(left / right),
                    _ => None,
                }
            }
            _ => None,
        };
        match value.map(|value| if single { f64::from(value as f32) } else { value }) {
            Some(value) if value.is_finite() => Ok(value),
            _ => fail(
                expr,
                "expected a finite float: a literal such as `1.0`, a `const` from this file, or \
                 `+`, `-`, `*`, `/` and `as` on those",
            ),
        }
    }

    fn constant(self, name: &syn::ExprPath) -> Option<Number> {
        let found = self.constants.iter().find(|constant| name.path.is_ident(&constant.item.name));
        found.map(|constant| constant.value)
    }
}

/// The last name of a path with no generic arguments but lifetimes: `f16` for `half::f16`.
fn plain_name(ty: &syn::Type) -> Option<String> {
    let segment = last_segment(ty)?;
    let is_plain = match &segment.arguments {
        syn::PathArguments::AngleBracketed(list) => {
            list.args.iter().all(|each| matches!(each, syn::GenericArgument::Lifetime(_)))
        }
        arguments => arguments.is_none(),
    };
    is_plain.then(|| segment.ident.to_string())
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
