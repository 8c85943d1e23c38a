//! Instantiates hip-kernels' templates with the functions of elements.

use super::{Unit, spelled};
use crate::kernels::declarations::{Function, Instance, Operation, Signature, listed};
use crate::kernels::linkage::Linkage;
use crate::kernels::types::{Scalar, Type};

/// Those of hip-kernels' headers that the functions need.
pub fn headers(all: &[Function]) -> impl Iterator<Item = &'static str> {
    let operations = || all.iter().flat_map(|function| &function.operations);
    let needed = [
        ("operand.hpp", !all.is_empty()),
        ("map.hpp", operations().any(|it| *it == Operation::Map)),
        ("reduction.hpp", operations().any(|it| *it != Operation::Map)),
    ];
    needed.into_iter().filter_map(|(name, needed)| needed.then_some(name))
}

impl Unit {
    pub(super) fn functions(&mut self, all: &[Function], linkage: &Linkage) {
        for Function { signature, .. } in all {
            for (number, instance) in signature.instances.iter().enumerate() {
                self.function(signature, instance, &linkage.function(&signature.item.name, number));
            }
        }
        for (index, Function { signature, operations }) in all.iter().enumerate() {
            for number in 0..signature.instances.len() {
                let function = linkage.function(&signature.item.name, number);
                for (position, operation) in operations.iter().enumerate() {
                    let exported = linkage.operation(index, number, position);
                    let reduction = |operator: String| {
                        format!(
                            "HIP_KERNELS_REDUCTION({exported}, ::hip_kernels::{operator}, {function})"
                        )
                    };
                    let line = match operation {
                        Operation::Map => format!("HIP_KERNELS_MAP({exported}, {function})"),
                        Operation::Reduce(_, operator) => reduction((*operator).to_owned()),
                        Operation::Fold { operator, instances } => reduction(format!(
                            "Fold<{}>::Of",
                            linkage.function(operator, instances[number])
                        )),
                    };
                    self.add(signature.item.line, line);
                }
            }
        }
    }

    /// Checks the function, and wraps it in the struct `wrapper`. That has no linkage, as the
    /// source's own types may have none.
    fn function(&mut self, signature: &Signature, instance: &Instance, wrapper: &str) {
        let (line, list) = (signature.item.line, format!("{wrapper}_parameters"));
        let function = self.signature("function", signature, instance, &list);
        let Some(output) = &instance.output else { return };
        let returned = format!("{list}::result_type");
        self.compare(
            line,
            &format!("::hip_build::stored_matches<{}, {returned}>", spelled(output)),
            &returned,
            format_args!("function {}: it returns no {output} in C++", instance.name(signature)),
        );

        let (mut types, mut inputs, mut arguments) = (Vec::new(), Vec::new(), Vec::new());
        for (index, parameter) in instance.parameters.iter().enumerate() {
            let taken = format!("::hip_build::parameter_at<{list}, {index}>::type");
            let ty = element(&parameter.ty, &taken);
            inputs.push(format!("{ty} hip_build_{index}"));
            arguments.push(format!("::hip_kernels::reinterpret<{taken}>(hip_build_{index})"));
            types.push(ty);
        }
        let [types, inputs, arguments] = [types, inputs, arguments].map(listed);
        let result = element(output, &returned);
        self.add(
            line,
            format_args!(
                "namespace {{ struct {wrapper} : ::hip_kernels::Function<{result}, {types}> {{ \
                 __device__ static {result} apply({inputs}) {{ \
                 return ::hip_kernels::reinterpret<{result}>({function}({arguments})); }} }}; }}"
            ),
        );
    }
}

/// The templates get a number in one spelling, and anything else as the source has it.
fn element(ty: &Type, in_source: &str) -> String {
    let number = Scalar::named(&ty.to_string()).filter(|_| matches!(ty, Type::Scalar(_)));
    number.map_or(in_source, |scalar| scalar.cpp).to_owned()
}
