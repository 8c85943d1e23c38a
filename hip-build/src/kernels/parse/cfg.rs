//! Applies `#[cfg]` and `#[cfg_attr]`, from what cargo tells a build script.

use syn::punctuated::Punctuated;
use syn::{Attribute, Meta, Result, Token};

use super::Variables;
use super::attributes::{list, text};
use super::scope::fail;

/// One run of a build script serves builds with and without each of these.
const UNKNOWN: [&str; 4] = ["test", "doc", "doctest", "debug_assertions"];

/// Takes both out of `attributes`, and tells whether what has them stays.
pub fn keeps(attributes: &mut Vec<Attribute>, variables: Variables) -> Result<bool> {
    let mut pending = std::mem::take(attributes);
    pending.reverse();
    while let Some(attribute) = pending.pop() {
        if attribute.path().is_ident("cfg") {
            if !holds(&attribute.parse_args()?, variables)? {
                return Ok(false);
            }
        } else if attribute.path().is_ident("cfg_attr") {
            let mut parts = list::<Meta>(&attribute.meta)?.into_iter();
            let Some(condition) = parts.next() else {
                return fail(&attribute, "expected a condition and attributes");
            };
            if holds(&condition, variables)? {
                pending.extend(parts.rev().map(|meta| Attribute { meta, ..attribute.clone() }));
            }
        } else {
            attributes.push(attribute);
        }
    }
    Ok(true)
}

/// Does the same for each parameter or field.
pub fn retain<T>(
    members: &mut Punctuated<T, Token![,]>,
    attributes: impl Fn(&mut T) -> &mut Vec<Attribute>,
    variables: Variables,
) -> Result<()> {
    for mut member in std::mem::take(members) {
        if keeps(attributes(&mut member), variables)? {
            members.push(member);
        }
    }
    Ok(())
}

fn holds(condition: &Meta, variables: Variables) -> Result<bool> {
    let name = condition.path().require_ident()?.to_string();
    if UNKNOWN.contains(&name.as_str()) {
        return fail(condition, format!("a build script cannot know `{name}`: use a feature"));
    }
    let variable = |kind: &str, name: &str| {
        variables(&format!("CARGO_{kind}_{}", name.to_uppercase().replace('-', "_")))
    };
    match condition {
        Meta::Path(_) => Ok(variable("CFG", &name).is_some()),
        Meta::NameValue(_) if name == "feature" => {
            Ok(variable("FEATURE", &text(condition)?).is_some())
        }
        Meta::NameValue(_) => {
            let wanted = text(condition)?;
            Ok(variable("CFG", &name).is_some_and(|all| all.split(',').any(|it| it == wanted)))
        }
        Meta::List(_) => {
            let parts = list::<Meta>(condition)?;
            let parts = parts.iter().map(|it| holds(it, variables)).collect::<Result<Vec<_>>>()?;
            match (name.as_str(), &parts[..]) {
                ("all", _) => Ok(!parts.contains(&false)),
                ("any", _) => Ok(parts.contains(&true)),
                ("not", [part]) => Ok(!part),
                _ => fail(condition, "expected `all(…)`, `any(…)`, or `not` of one condition"),
            }
        }
    }
}
