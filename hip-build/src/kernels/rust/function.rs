//! The module, named as a function of elements is, that holds its maps and reductions.

use super::{ALLOW, POD, arguments, declared_generics, docs, instance_trait, used_generics};
use crate::kernels::declarations::{Declarations, Function, Operation, listed, unraw};

pub fn generate(
    Function { signature, operations }: &Function,
    all: &Declarations,
    exported: impl Fn(usize, usize) -> String,
) -> String {
    let (name, used) = (&signature.item.name, used_generics(signature));
    let is_template = !signature.generics.is_empty();
    let kernels = |instance: usize, index: usize| {
        let kind = kind(&operations[index]).to_lowercase();
        let (shown, symbol) =
            (signature.instances[instance].name(signature), exported(instance, index));
        format!(
            "{{
    // SAFETY: the C++ unit instantiates it for these types, and its author vouches for the function.
    unsafe {{ ::hip_kernels::linked_{kind}!({shown:?}, {symbol:?}) }}
}}"
        )
    };
    // It is unsafe because hip-kernels' macros trust the types of whatever kernels they are given.
    let method = |index: usize| {
        format!(
            "unsafe fn __kernels{index}() -> &'static ::hip_kernels::{}",
            kind(&operations[index])
        )
    };

    let import = |name: &str| format!("#[allow(unused_imports)]\nuse super::{name};\n");
    let mut code: String = all.structs.iter().map(|declared| import(&declared.item.name)).collect();
    let generics: String = declared_generics(signature, &format!(": {POD}"))
        .iter()
        .map(|it| format!("{it},"))
        .collect();
    let bounds = if is_template { format!("(): Instance{used},") } else { String::new() };
    let inputs = listed(signature.parameters.iter().map(|it| format!("{}: {:#}", it.name, it.ty)));
    let output: String = signature.output.iter().map(|ty| format!("{ty:#}")).collect();
    for (index, operation) in operations.iter().enumerate() {
        let family = match operation {
            Operation::Map if format!("{:#}", signature.parameters[0].ty) == output => {
                "map_functions! { in_place".to_owned()
            }
            Operation::Map => "map_functions! { map".to_owned(),
            Operation::Reduce(word, _) => format!("reduction_functions! {{ {word}"),
            Operation::Fold { operator, .. } => {
                let word = unraw(operator);
                format!("reduction_functions! {{ fold(row_{word}, column_{word}, {operator})")
            }
        };
        let kernels = match is_template {
            true => format!("unsafe {{ <() as Instance{used}>::__kernels{index}() }}"),
            false => kernels(0, index),
        };
        code += &format!(
            "::hip_kernels::{family}, [{generics}] [{bounds}] ({inputs}) -> {output}, {kernels} }}\n"
        );
    }

    if is_template {
        let each = || 0..operations.len();
        let methods: String =
            each().map(|it| format!("#[doc(hidden)]\n{};\n", method(it))).collect();
        code += &instance_trait(signature, "function", &methods);
        for (number, instance) in signature.instances.iter().enumerate() {
            let bodies = each().map(|it| format!("{} {}\n", method(it), kernels(number, it)));
            let (arguments, bodies) = (arguments(&instance.arguments), String::from_iter(bodies));
            code += &format!("unsafe impl Instance{arguments} for () {{\n{bodies}}}\n");
        }
    }
    format!(
        "{}{ALLOW}\npub mod {name} {{\n{code}}}\n",
        docs(&signature.item, "operations of the function")
    )
}

/// The type by which hip-kernels holds an operation's kernels.
fn kind(operation: &Operation) -> &'static str {
    if *operation == Operation::Map { "Map" } else { "Reduction" }
}
