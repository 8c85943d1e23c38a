//! A declared struct.

use super::{ALLOW, POD, docs, given_as};
use crate::kernels::declarations::{listed, unraw};
use crate::kernels::parameter::Parameter;
use crate::kernels::types::Struct;

const ALWAYS_DERIVED: [&str; 4] = ["Clone", "Copy", "Debug", "PartialEq"];

pub fn generate(declared: &Struct) -> String {
    if declared.holds_arrays() { of_arrays(declared) } else { of_values(declared) }
}

/// The struct that a kernel receives in place of one with arrays.
pub fn raw_name(name: &str) -> String {
    format!("__Raw{}", unraw(name))
}

fn of_values(declared: &Struct) -> String {
    let Struct { item, size, align, .. } = declared;
    let name = &item.name;
    let further = (declared.derives.iter().map(String::as_str)).filter(|path| {
        !ALWAYS_DERIVED.contains(path) && !path.ends_with("Pod") && !path.ends_with("Zeroable")
    });
    let derives = listed(ALWAYS_DERIVED.into_iter().chain(further).map(String::from));
    let mut code = format!(
        "{docs}{ALLOW}
#[repr(C, align({align}))]
#[derive({derives})]
pub struct {name} {{
{fields}}}
const _: () = assert!(::core::mem::size_of::<{name}>() == {size});
// SAFETY: numbers, `bool` and raw pointers can all be zero.
{ALLOW}
unsafe impl ::hip_rt::bytemuck::Zeroable for {name} {{}}
",
        docs = docs(item, "C++ struct"),
        fields = public_fields(declared),
    );
    if declared.why_not_pod().is_none() {
        code += &format!(
            "// SAFETY: it is `repr(C)`, has no padding and holds only numbers.
{ALLOW}
unsafe impl {POD} for {name} {{}}
"
        );
    }
    code
}

fn of_arrays(declared: &Struct) -> String {
    let Struct { item, size, align, .. } = declared;
    let (name, raw) = (&item.name, raw_name(&item.name));
    let further = declared.derives.iter().filter(|path| *path != "Debug").cloned();
    let derives = listed(["Debug".to_owned()].into_iter().chain(further));
    let raw_field = |field: &Parameter| {
        let ty = if field.holds_arrays() {
            raw_name(&field.ty.to_string())
        } else {
            format!("{:#}", field.received())
        };
        format!("    {}: {ty},\n", field.name)
    };
    format!(
        "{docs}{ALLOW}
#[derive({derives})]
pub struct {name}<'a> {{
{fields}}}
{ALLOW}
#[repr(C, align({align}))]
#[derive(Clone, Copy)]
struct {raw} {{
{raw_fields}}}
const _: () = assert!(::core::mem::size_of::<{raw}>() == {size});
",
        docs = docs(item, "C++ struct"),
        fields = public_fields(declared),
        raw_fields = declared.parameters().map(raw_field).collect::<String>(),
    )
}

/// Without those that a launch takes from the arrays.
fn public_fields(declared: &Struct) -> String {
    let given = declared.fields.iter().filter(|field| field.parameter.measures.is_empty());
    given
        .map(|field| {
            let lifetime = if field.parameter.holds_arrays() { "<'a>" } else { "" };
            let (docs, ty) = (docs(&field.item, "C++ member"), given_as(&field.parameter, "'a "));
            format!("{docs}pub {}: {ty}{lifetime},\n", field.item.name)
        })
        .collect()
}
