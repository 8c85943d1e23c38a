//! Writes the committed bindings out as C++ assertions about the installed headers.

use syn::{Expr, ForeignItem, ImplItem, Item, Lit, ReturnType, Signature, Type};

/// The source of the check. It leaves out `absent` functions, and hiprtc's types with hiprtc.
pub fn check(bindings: &syn::File, absent: &[&str]) -> String {
    let no_hiprtc = absent.contains(&"hiprtcCompileProgram");
    let mut lines = vec!["#include \"abi.hpp\"".to_owned()];
    for item in &bindings.items {
        let assertions = match item {
            Item::ForeignMod(block) => block
                .items
                .iter()
                .filter_map(|item| match item {
                    ForeignItem::Fn(item) if !absent.iter().any(|name| item.sig.ident == name) => {
                        Some(function(&item.sig))
                    }
                    _ => None,
                })
                .collect(),
            Item::Const(item) => {
                vec![format!("ABI_CONSTANT({}, {})", item.ident, number(&item.expr))]
            }
            Item::Impl(item) if item.trait_.is_none() => enumerators(item),
            Item::Struct(item) => layout(item),
            _ => Vec::new(),
        };
        lines.extend(assertions.into_iter().filter(|line| !(no_hiprtc && line.contains("hiprtc"))));
    }
    lines.join("\n") + "\n"
}

fn function(signature: &Signature) -> String {
    let name = &signature.ident;
    let parameters = signature.inputs.iter().map(|input| match input {
        syn::FnArg::Typed(parameter) => spell(&parameter.ty),
        syn::FnArg::Receiver(_) => unreachable!("a C function has no self"),
    });
    let parameters = parameters.collect::<Vec<_>>().join(", ");
    let result = match &signature.output {
        ReturnType::Default => "void".to_owned(),
        ReturnType::Type(_, result) => spell(result),
    };
    // A macro of the same name would send C++ callers to another symbol than Rust's.
    format!(
        "#ifdef {name}\n#error {name} is a macro in the installed HIP headers\n#endif\nABI_FUNCTION({name}, {result}({parameters}))"
    )
}

fn enumerators(block: &syn::ItemImpl) -> Vec<String> {
    let name = spell(&block.self_ty);
    let assertion = |item: &ImplItem| match item {
        // hipErrorTbd only marks the end of the list, which grows.
        ImplItem::Const(item) if item.ident != "hipErrorTbd" => {
            Some(format!("ABI_ENUMERATOR({name}, {}, {})", item.ident, number(&item.expr)))
        }
        _ => None,
    };
    block.items.iter().filter_map(assertion).collect()
}

/// Compares a struct with a C++ mirror of its Rust fields, and an enum with its integer.
fn layout(item: &syn::ItemStruct) -> Vec<String> {
    let name = &item.ident;
    let mut members = String::new();
    let mut assertions = Vec::new();
    for field in &item.fields {
        let kind = spell(&field.ty);
        match &field.ident {
            None => return vec![format!("ABI_SIZE({name}, sizeof({kind}))")],
            Some(field) if field == "_unused" => return Vec::new(),
            Some(field) => {
                members += &format!("{kind} {field}; ");
                assertions.push(format!("ABI_FIELD({name}, Rust_{name}, {field})"));
            }
        }
    }
    let mirror =
        format!("struct Rust_{name} {{ {members}}};\nABI_SIZE({name}, sizeof(Rust_{name}))");
    [vec![mirror], assertions].concat()
}

/// The C++ spelling of a type that bindgen wrote.
fn spell(rust: &Type) -> String {
    match rust {
        Type::Ptr(pointer) if matches!(pointer.mutability, syn::PointerMutability::Mut(_)) => {
            format!("{}*", spell(&pointer.elem))
        }
        Type::Ptr(pointer) => format!("{} const*", spell(&pointer.elem)),
        Type::Array(array) => {
            format!("std::remove_cv_t<{}[{}]>", spell(&array.elem), number(&array.len))
        }
        Type::Path(path) => {
            let name = path.path.segments.last().expect("a path has a name").ident.to_string();
            match name.as_str() {
                "usize" => "size_t",
                "f32" => "float",
                "u32" | "c_uint" => "unsigned",
                other => other.trim_start_matches("c_"),
            }
            .to_owned()
        }
        _ => unreachable!("the bindings use only pointers, arrays and named types"),
    }
}

/// The value of `7` or `Newtype(7)`.
fn number(expression: &Expr) -> &str {
    match expression {
        Expr::Lit(syn::ExprLit { lit: Lit::Int(number), .. }) => number.base10_digits(),
        Expr::Call(call) => number(&call.args[0]),
        _ => unreachable!("the bindings' constants are whole numbers"),
    }
}
