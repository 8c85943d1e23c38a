//! The module, named as a kernel is, whose `kernel()` gives the `hip_rt::Kernel`.

use super::{ALLOW, arguments, declared_generics, import, instance_trait, used_generics};
use crate::kernels::declarations::{Signature, angled};

const KERNEL: &str = "&'static ::hip_rt::Kernel";

pub fn generate(kernel: &Signature, exported: impl Fn(usize) -> String) -> String {
    let name = &kernel.item.name;
    let body = |index: usize| {
        format!(
            "{{
    {import}
    // SAFETY: the C++ unit's function returns this kernel's handle.
    static KERNEL: ::hip_rt::Kernel = unsafe {{ ::hip_rt::Kernel::linked({shown:?}, handle) }};
    &KERNEL
}}",
            import = import(&exported(index)),
            shown = kernel.instances[index].name(kernel),
        )
    };
    let head =
        format!("/// The kernel behind the launch function `{name}`.\n{ALLOW}\npub mod {name}");
    let summary = "/// The kernel, for occupancy and attribute queries.\n#[inline]";
    if kernel.generics.is_empty() {
        return format!("{head} {{\n{summary}\npub fn kernel() -> {KERNEL} {}\n}}\n", body(0));
    }

    let (declared, used) = (angled(declared_generics(kernel, "")), used_generics(kernel));
    let method = format!("    /// This instance of the kernel.\n    fn kernel() -> {KERNEL};\n");
    let mut code = format!(
        "{head} {{
{instances}{summary}
pub fn kernel{declared}() -> {KERNEL} where (): Instance{used} {{
    <() as Instance{used}>::kernel()
}}
}}
",
        instances = instance_trait(kernel, "kernel", &method),
    );
    for (index, instance) in kernel.instances.iter().enumerate() {
        code += &format!(
            "{ALLOW}\nunsafe impl {name}::Instance{} for () {{\n#[inline]\nfn kernel() -> {KERNEL} {}\n}}\n",
            arguments(&instance.arguments),
            body(index)
        );
    }
    code
}
