//! Reads the functions of single elements.

use syn::{ForeignItemFn, Ident, Result};

use super::attributes::{entries, named};
use super::scope::{Scope, fail};
use super::{Variables, signature, within};
use crate::kernels::declarations::{Function, Instance, Operation, Signature};
use crate::kernels::hip_kernels::{self, REDUCTIONS, SUMMABLE};
use crate::kernels::types::Type;

pub fn parse_all(
    all: &[&ForeignItemFn],
    scope: Scope,
    variables: Variables,
) -> Result<Vec<Function>> {
    let (mut signatures, mut wanted) = (Vec::new(), Vec::new());
    for syntax in all {
        let name = &syntax.sig.ident;
        signatures.push(within("function", name, parse(syntax, scope, variables))?);
        wanted.push(within("function", name, entries::<Ident>(&syntax.attrs, "operations"))?);
    }
    let mut lists = Vec::new();
    for ((syntax, signature), names) in all.iter().zip(&signatures).zip(&wanted) {
        let name = &syntax.sig.ident;
        let is_operator = wanted.iter().flatten().any(|operation| operation == name);
        lists.push(if named(&syntax.attrs, "operations").next().is_some() || is_operator {
            within("function", name, operations(names, signature, &signatures))?
        } else if unsummable(signature).is_some() || !signature.instances.iter().all(reducible) {
            vec![Operation::Map]
        } else {
            vec![Operation::Map, Operation::Reduce(REDUCTIONS[0].0, REDUCTIONS[0].1)]
        });
    }
    let both = signatures.into_iter().zip(lists);
    Ok(both.map(|(signature, operations)| Function { signature, operations }).collect())
}

fn parse(syntax: &ForeignItemFn, scope: Scope, variables: Variables) -> Result<Signature> {
    let signature = signature::parse(syntax, &["operations"], scope)?;
    let refuse = |need: &str| {
        let rule = "a kernel returns nothing, and a function of elements";
        fail(&syntax.sig.ident, format!("{rule} {need}"))
    };
    for input in signature.instances.iter().flat_map(|instance| &instance.parameters) {
        if let Some(why) = input.received().why_not_pod() {
            return refuse(&format!("cannot take `{input}`: {why}"));
        }
    }
    if signature.parameters.is_empty() {
        return refuse("takes at least one");
    }
    if !signature.safe {
        return refuse("is `safe`: it must be sound to call with any values");
    }
    if hip_kernels::headers(variables).is_none() {
        return refuse("needs hip-kernels among the package's `[dependencies]`");
    }
    Ok(signature)
}

fn operations(names: &[Ident], of: &Signature, all: &[Signature]) -> Result<Vec<Operation>> {
    let mut operations = Vec::new();
    for name in names {
        let operation = if name == "map" {
            Operation::Map
        } else if let Some(&(word, cpp)) = REDUCTIONS.iter().find(|(word, _)| name == word) {
            if let Some(ty) = unsummable(of) {
                let types = SUMMABLE.join(", ");
                return fail(name, format!("`{name}` needs a result among {types}, not `{ty}`"));
            }
            Operation::Reduce(word, cpp)
        } else if let Some(operator) = all.iter().find(|it| *name == it.item.name) {
            let instances = of.instances.iter().map(|each| combining(each, operator, name));
            let instances = instances.collect::<Result<_>>()?;
            Operation::Fold { operator: name.to_string(), instances }
        } else {
            let known: String = REDUCTIONS.iter().map(|(word, _)| format!(", `{word}`")).collect();
            let expected = format!("expected `map`{known}, or a function of this file");
            return fail(name, format!("unknown operation `{name}`: {expected}"));
        };
        if !operations.contains(&operation) {
            operations.push(operation);
        }
    }
    Ok(operations)
}

/// A result that hip-kernels' own operators do not take.
fn unsummable(signature: &Signature) -> Option<&Type> {
    let mut results = signature.instances.iter().filter_map(|instance| instance.output.as_ref());
    results.find(|ty| !SUMMABLE.contains(&ty.to_string().as_str()))
}

/// Whether the kernels of reductions can read these inputs.
fn reducible(instance: &Instance) -> bool {
    let sizes = Vec::from_iter(instance.parameters.iter().map(|input| input.ty.layout().0));
    hip_kernels::reduces(&sizes)
}

/// The instance of `operator` that makes one of the results of `instance` from two.
fn combining(instance: &Instance, operator: &Signature, name: &Ident) -> Result<usize> {
    let result = instance.output.iter().map(Type::to_string).collect::<String>();
    let fits = |each: &Instance| {
        let types = each.parameters.iter().map(|it| &it.ty).chain(&each.output);
        types.map(Type::to_string).eq([result.as_str(); 3])
    };
    match operator.instances.iter().position(fits) {
        Some(index) => Ok(index),
        None => fail(name, format!("as an operator, `{name}` must make one `{result}` from two")),
    }
}
