//! Reads parameters and fields, with the attributes that relate their sizes.

use syn::spanned::Spanned;
use syn::{Attribute, BinOp, Expr, Ident, Meta, Result};

use super::attributes::list;
use super::scope::{Scope, fail};
use super::within;
use crate::kernels::declarations::Generic;
use crate::kernels::parameter::{DIMENSIONS, Demand, Measure, Parameter, Path, Size, Term};

const METHODS: [&str; 4] = ["div_ceil", "min", "max", "saturating_sub"];

pub struct Member<'a> {
    pub name: &'a Ident,
    pub ty: &'a syn::Type,
    pub attributes: &'a [Attribute],
}

/// `kind` is what errors call a member.
pub fn parameters(
    kind: &str,
    members: &[Member],
    generics: &[Generic],
    scope: Scope,
) -> Result<Vec<Parameter>> {
    let mut all = Vec::new();
    for Member { name, ty, .. } in members {
        let (ty, memory) = within(kind, name, scope.parameter(ty))?;
        let (name, line) = (name.to_string(), name.span().start().line);
        all.push(Parameter { name, line, ty, memory, measures: Vec::new(), demands: Vec::new() });
    }
    for (index, member) in members.iter().enumerate() {
        let sizes = Sizes { parameters: &all, generics, scope };
        let found = within(kind, member.name, sizes.of(&all[index], member.attributes))?;
        (all[index].measures, all[index].demands) = found;
    }
    Ok(all)
}

/// The names that a size can use.
pub struct Sizes<'a> {
    pub parameters: &'a [Parameter],
    pub generics: &'a [Generic],
    pub scope: Scope<'a>,
}

impl Sizes<'_> {
    /// Reads `#[len(x, y)]` on an integer, `#[len = n + 1]` on an array, and their like.
    fn of(&self, it: &Parameter, attributes: &[Attribute]) -> Result<(Vec<Measure>, Vec<Demand>)> {
        let (mut measures, mut demands) = (Vec::new(), Vec::new());
        for Attribute { meta, .. } in attributes {
            let Some(dimension) = DIMENSIONS.into_iter().find(|it| meta.path().is_ident(it)) else {
                continue;
            };
            match (meta, it.memory) {
                (Meta::List(arrays), None) if it.ty.is_integer() && !arrays.tokens.is_empty() => {
                    for array in list(meta)? {
                        measures.extend(self.measures(dimension, &array)?);
                    }
                }
                (Meta::NameValue(pair), Some(memory)) if memory.has(dimension) => {
                    demands.push(self.demand(dimension, &pair.value)?);
                }
                _ => {
                    let kind = kind_with(dimension);
                    let usage = format!(
                        "`#[{dimension}(array)]` goes on an integer, and \
                             `#[{dimension} = size]` on a {kind}"
                    );
                    return fail(meta, usage);
                }
            }
        }
        Ok((measures, demands))
    }

    fn demand(&self, dimension: &'static str, expr: &Expr) -> Result<Demand> {
        let (size, or_more) = match expr {
            Expr::Range(syn::ExprRange { start: Some(least), end: None, .. }) => (&**least, true),
            exact => (exact, false),
        };
        Ok(Demand { dimension, size: self.size(size)?, or_more })
    }

    /// That size of an array, or of each array of a struct that has it.
    fn measures(&self, dimension: &'static str, expr: &Expr) -> Result<Vec<Measure>> {
        let (path, parameter) = self.resolve(expr)?;
        let arrays = parameter.arrays().filter(|(_, memory)| memory.has(dimension));
        let measures = Vec::from_iter(
            arrays
                .map(|(inner, _)| Measure { dimension, array: [&path[..], &inner[1..]].concat() }),
        );
        if measures.is_empty() {
            let (name, kind) = (path.join("."), kind_with(dimension));
            return fail(expr, format!("`{name}` is no {kind}, so it has no `{dimension}`"));
        }
        Ok(measures)
    }

    /// The parameter or field that `expr` names.
    pub fn resolve(&self, expr: &Expr) -> Result<(Path, &Parameter)> {
        let (mut path, name, found) = match expr {
            Expr::Path(name) => {
                let name = name.path.require_ident()?;
                (Path::new(), name, self.parameters.iter().find(|it| *name == it.name))
            }
            Expr::Field(syn::ExprField { base, member: syn::Member::Named(name), .. }) => {
                let (path, outer) = self.resolve(base)?;
                (path, name, outer.fields().find(|it| *name == it.name))
            }
            _ => return fail(expr, "expected the name of a parameter or a field"),
        };
        path.push(name.to_string());
        match found {
            Some(parameter) => Ok((path, parameter)),
            None => fail(name, format!("there is no `{}`", path.join("."))),
        }
    }

    /// One to three sizes along x, y and z. An array alone stands for its length, or for its
    /// columns and rows.
    pub fn extent(&self, attribute: &Attribute) -> Result<Vec<Size>> {
        let entries = list::<Expr>(&attribute.meta)?;
        if let [alone] = &entries[..] {
            if let Ok((array, Parameter { memory: Some(memory), .. })) = self.resolve(alone) {
                let dimensions: &[_] = if memory.matrix { &["cols", "rows"] } else { &["len"] };
                let size = |&dimension| Size {
                    text: format!("{}.{dimension}()", array.join(".")),
                    term: Term::Measure(Measure { dimension, array: array.clone() }),
                };
                return Ok(dimensions.iter().map(size).collect());
            }
        }
        if !(1..=3).contains(&entries.len()) {
            return fail(&attribute.meta, "expected one to three sizes");
        }
        entries.iter().map(|entry| self.size(entry)).collect()
    }

    pub fn size(&self, expr: &Expr) -> Result<Size> {
        Ok(Size { text: expr.span().source_text().unwrap_or_default(), term: self.term(expr)? })
    }

    fn term(&self, expr: &Expr) -> Result<Term> {
        let call = |method, left, right| {
            Ok(Term::Call(method, Box::new([self.term(left)?, self.term(right)?])))
        };
        match expr {
            Expr::Paren(inner) => return self.term(&inner.expr),
            Expr::Binary(syn::ExprBinary { left, op, right, .. }) => match op {
                BinOp::Add(_) => return call("checked_add", left, right),
                BinOp::Sub(_) => return call("checked_sub", left, right),
                BinOp::Mul(_) => return call("checked_mul", left, right),
                BinOp::Div(_) => return call("checked_div", left, right),
                _ => {}
            },
            Expr::MethodCall(syn::ExprMethodCall { receiver, method, args, .. }) => {
                let among = |names: [&'static str; 4]| names.into_iter().find(|it| method == it);
                if let (Some(method), 1) = (among(METHODS), args.len()) {
                    return call(method, receiver, &args[0]);
                }
                if let (Some(dimension), 0) = (among(DIMENSIONS), args.len()) {
                    if self.resolve(receiver)?.1.memory.is_some() {
                        return Ok(Term::Measure(self.measures(dimension, receiver)?.remove(0)));
                    }
                }
            }
            Expr::Path(_) | Expr::Field(_) => match self.resolve(expr) {
                Ok((path, it)) if it.memory.is_none() && it.ty.is_integer() => {
                    return Ok(Term::Value(path));
                }
                Ok((path, _)) => return fail(expr, format!("`{}` is no integer", path.join("."))),
                Err(error) => return self.known(expr).ok_or(error),
            },
            _ => {}
        }
        self.known(expr).map_or_else(|| fail(expr, EXPECTED), Ok)
    }

    /// A size that does not depend on the call's arguments.
    fn known(&self, expr: &Expr) -> Option<Term> {
        let is_it = |generic: &&Generic| match (generic, expr) {
            (Generic::Const(name, ty), Expr::Path(it)) => ty.is_integer() && it.path.is_ident(name),
            _ => false,
        };
        match self.generics.iter().find(is_it) {
            Some(generic) => Some(Term::Generic(generic.name().to_owned())),
            None => Some(Term::Number(self.scope.integer(expr).ok()?.try_into().ok()?)),
        }
    }
}

const EXPECTED: &str = "expected a size: a number, an integer parameter or constant, an array's \
                        `len()`, `rows()`, `cols()` or `pitch()`, or `+`, `-`, `*`, `/`, \
                        `div_ceil`, `min`, `max` and `saturating_sub` on those";

fn kind_with(dimension: &str) -> &'static str {
    if dimension == "len" { "slice" } else { "matrix" }
}
