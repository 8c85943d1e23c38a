//! Writes the C++ unit: the user's source, assertions about it, and the exported handles.

mod function;

use std::collections::HashSet;
use std::fmt::Display;

use super::declarations::{
    Alias, Argument, Constant, Declarations, Instance, Number, Signature, Symbol, angled,
};
use super::linkage::Linkage;
use super::types::{Struct, Type};

// In ROCm 5, `__half2` has no members by which to recognise it as a vector.
const F16: &str = r"#include <hip/hip_fp16.h>
namespace hip_build {
template <> struct matching<rust_array<::__half, 2>, ::__half2> : std::true_type {};
#ifdef __HIP_PLATFORM_AMD__
template <> struct matching<::__half, _Float16> : std::true_type {};
#endif
}
";

// ROCm has a second bfloat16 type. Its header is missing from old releases and cannot be included
// twice in one program in others, so the type is only declared.
const NEWER_BF16: &str = r"#ifdef __HIP_PLATFORM_AMD__
struct __hip_bfloat16;
#else
#include <hip/hip_bf16.h>
#endif
";

const BF16: &str = r"#include <hip/hip_bfloat16.h>
namespace hip_build {
template <> struct matching<::hip_bfloat16, ::__hip_bfloat16> : std::true_type {};
}
";

pub use function::headers;

/// `headers` and `source` are operands of `#include`, and `declaration_file` is where errors point.
pub fn generate(
    all: &Declarations,
    headers: &[String],
    source: &str,
    declaration_file: &str,
    linkage: &Linkage,
) -> String {
    let mut unit = Unit {
        code: include_str!("check.hpp").to_owned(),
        declaration_file: literal(declaration_file),
        instances: HashSet::new(),
    };
    // The source's macros may configure the headers that it includes, so those come after it.
    // They could break a header that it does not include, so that comes before.
    if all.halves.iter().any(|half| half.rust == "bf16") {
        unit.code += NEWER_BF16;
    }
    unit.code.extend(headers.iter().map(|header| format!("#include {header}\n")));
    // The source may be a whole program, whose `main` gives way to Rust's.
    unit.code += "#define main(...) __attribute__((weak)) main(__VA_ARGS__)\n";
    unit.code += &format!("#include {source}\n#undef main\n");
    for half in &all.halves {
        unit.code += if half.rust == "f16" { F16 } else { BF16 };
    }
    for alias in all.aliases.iter().filter(|alias| alias.checked) {
        unit.alias(alias);
    }
    for constant in &all.constants {
        unit.constant(constant);
    }
    for (index, declared) in all.structs.iter().enumerate() {
        unit.structure(declared, index);
    }
    for (index, symbol) in all.symbols.iter().enumerate() {
        unit.symbol(symbol, &linkage.symbol(index));
    }
    for (index, kernel) in all.kernels.iter().enumerate() {
        for (number, instance) in kernel.signature.instances.iter().enumerate() {
            unit.kernel(&kernel.signature, instance, &linkage.kernel(index, number));
        }
    }
    unit.functions(&all.functions, linkage);
    unit.code
}

struct Unit {
    code: String,
    declaration_file: String,
    /// The template instances so far. Two declarations can name the same one.
    instances: HashSet<String>,
}

impl Unit {
    /// Adds a line of code whose errors the compiler reports at `line` of the declaration file.
    fn add(&mut self, line: usize, code: impl Display) {
        self.code += &format!("#line {line} {}\n{code}\n", self.declaration_file);
    }

    /// nvcc prints a backtick as `?` and g++ escapes quotes, so messages have neither.
    fn assert(&mut self, line: usize, condition: impl Display, message: impl Display) {
        let message = literal(&message.to_string());
        self.add(line, format_args!("static_assert({condition}, {message});"));
    }

    fn export(&mut self, line: usize, name: &str, address: &str) {
        self.add(
            line,
            format_args!("extern \"C\" const void* {name}() {{ return (const void*){address}; }}"),
        );
    }

    /// Asserts a `condition` on the C++ type `cpp`. A message cannot hold a type, so a second error
    /// shows it.
    fn compare(&mut self, line: usize, condition: &str, cpp: &str, message: impl Display) {
        self.assert(line, condition, message);
        self.add(
            line,
            format_args!(
                "static_assert(sizeof(::hip_build::the_cpp_type_is<{cpp}, {condition}>) > 0);"
            ),
        );
    }

    fn expect(&mut self, line: usize, rust: &Type, cpp: &str, message: impl Display) {
        let condition = format!("::hip_build::type_matches<{}, {cpp}>", spelled(rust));
        self.compare(line, &condition, cpp, message);
    }

    fn alias(&mut self, Alias { item, ty, .. }: &Alias) {
        let message = format!("type {} is {ty} in Rust, but not in C++", item.name);
        self.expect(item.line, ty, &item.cpp, message);
    }

    fn constant(&mut self, Constant { item, value, .. }: &Constant) {
        let (kind, rust) = match *value {
            Number::Integer(value) => ("integer", integer(value)),
            Number::Single(value) => ("float", format!("float({:e})", f64::from(value))),
            Number::Double(value) => ("float", format!("{value:e}")),
        };
        self.assert(
            item.line,
            format_args!("::hip_build::{kind}_equals({}, {rust})", item.cpp),
            format_args!("constant {} is {value} in Rust, but not in C++", item.name),
        );
    }

    fn structure(&mut self, declared: &Struct, index: usize) {
        let Struct { item, fields, size, align, .. } = declared;
        let (name, line) = (&item.name, item.line);
        // `offsetof` is a macro, so it cannot take the commas of a template's name.
        let alias = format!("hip_build_struct_{index}");
        self.add(line, format_args!("using {alias} = {};", item.cpp));
        for field in fields {
            let (member, field_name, offset) = (&field.item.cpp, &field.item.name, field.offset);
            self.expect(
                field.item.line,
                &field.parameter.received(),
                &format!("decltype({alias}::{member})"),
                format_args!("struct {name}: field {} has another type in C++", field.parameter),
            );
            self.assert(
                field.item.line,
                format_args!("offsetof({alias}, {member}) == {offset}"),
                format_args!(
                    "struct {name}: field {field_name} is at byte {offset} in Rust, but not in C++"
                ),
            );
        }
        self.assert(
            line,
            format_args!("sizeof({alias}) == {size}"),
            format_args!("struct {name} takes {size} bytes in Rust, but not in C++"),
        );
        self.assert(
            line,
            format_args!("alignof({alias}) == {align}"),
            format_args!("struct {name} is aligned to {align} bytes in Rust, but not in C++"),
        );
        if declared.has_padding() {
            // A C++ member that lies in Rust's padding changes no size or offset, but it does
            // let the aggregate take one more initialiser.
            let one_more = "{},".repeat(fields.len() + 1);
            self.add(
                line,
                format_args!(
                    "template <class, class = void> struct {alias}_longer : std::false_type {{}}; \
                     template <class hip_build_type> struct {alias}_longer<hip_build_type, \
                     std::void_t<decltype(hip_build_type{{{one_more}}})>> \
                     : std::is_aggregate<hip_build_type> {{}};"
                ),
            );
            self.assert(
                line,
                format_args!("!{alias}_longer<{alias}>::value"),
                format_args!("struct {name} has more fields in C++ than in Rust"),
            );
            // A class with constructors is no aggregate, but it decomposes into all its members.
            let names = Vec::from_iter((0..fields.len()).map(|at| format!("hip_build_{at}")));
            self.add(
                line,
                format_args!(
                    "template <class hip_build_type> void {alias}_fields(hip_build_type& hip_build_value) {{ \
                     if constexpr (!std::is_aggregate<hip_build_type>::value) {{ \
                     [[maybe_unused]] auto& [{}] = hip_build_value; }} }} \
                     template void {alias}_fields({alias}&);",
                    names.join(", ")
                ),
            );
        }
    }

    fn symbol(&mut self, Symbol { item, ty }: &Symbol, exported: &str) {
        let (name, cpp) = (&item.name, &item.cpp);
        self.expect(
            item.line,
            ty,
            &format!("decltype({cpp})"),
            format_args!("symbol {name}: {ty} has another type or length in C++"),
        );
        self.assert(
            item.line,
            format_args!("!std::is_const<decltype({cpp})>::value"),
            format_args!("symbol {name} is const in C++, but Rust can write to a symbol"),
        );
        self.assert(
            item.line,
            format_args!("!HIP_BUILD_IS_HIDDEN({cpp})"),
            format_args!("symbol {name} cannot be in an unnamed namespace with this compiler: make it static instead"),
        );
        self.export(item.line, exported, &format!("&{cpp}"));
    }

    /// Checks the parameters of a `kind` of function, and defines `list` as their types. Returns
    /// the instance's name in C++.
    fn signature(&mut self, kind: &str, of: &Signature, instance: &Instance, list: &str) -> String {
        let (name, line) = (instance.name(of), of.item.line);
        let arguments = angled(instance.arguments.iter().map(|argument| match argument {
            Argument::Type(Type::Complex(part)) => format!("::{}2", spelled(part)),
            Argument::Type(ty) => spelled(ty),
            Argument::Integer(value) => integer(*value),
            Argument::Bool(value) => value.to_string(),
        }));
        // Keeps `using namespace std` from adding overloads to a name such as `fill`.
        let is_plain = of.item.cpp.chars().all(|c| c.is_alphanumeric() || c == '_');
        let scope = if is_plain { "::" } else { "" };
        let function = format!("{scope}{}{arguments}", of.item.cpp);
        self.add(
            line,
            format_args!("using {list} = decltype(::hip_build::{kind}_parameters({function}));"),
        );
        let count = instance.parameters.len();
        self.assert(
            line,
            format_args!("{list}::parameter_count <= {count}"),
            format_args!("{kind} {name}: parameter {} is missing in Rust", count + 1),
        );
        for (index, parameter) in instance.parameters.iter().enumerate() {
            let subject = format!("{kind} {name}: parameter {} ({parameter})", index + 1);
            self.assert(
                parameter.line,
                format_args!("{list}::parameter_count > {index}"),
                format_args!("{subject} is missing in C++"),
            );
            let received = parameter.received();
            let difference = match received {
                Type::Pointer { .. } => "type or constness",
                _ => "type",
            };
            self.compare(
                parameter.line,
                &format!("::hip_build::parameter_matches<{}, {list}, {index}>", spelled(&received)),
                &format!("::hip_build::parameter_at<{list}, {index}>::type"),
                format_args!("{subject} has another {difference} in C++"),
            );
        }
        function
    }

    fn kernel(&mut self, kernel: &Signature, instance: &Instance, exported: &str) {
        let (line, list) = (kernel.item.line, format!("{exported}_parameters"));
        let function = self.signature("kernel", kernel, instance, &list);
        let pointer = format!("{list}::kernel_pointer");
        let address = format!("static_cast<{pointer}>({function})");
        self.export(line, exported, &address);
        if function.contains('<') && self.instances.insert(function) {
            let claim = format!(
                "hip_build::kernel_of_two_units<{pointer}, {address}>::put_one_in_a_namespace"
            );
            self.add(line, format_args!("template <> [[maybe_unused]] char {claim} = 0;"));
        }
    }
}

/// A Rust type in the terms of `check.hpp`.
fn spelled(ty: &Type) -> String {
    match ty {
        Type::Scalar(scalar) => scalar.cpp.to_owned(),
        Type::Complex(part) => format!("::hip_build::rust_complex<{}>", spelled(part)),
        Type::Struct(declared) => declared.item.cpp.clone(),
        Type::Generic(name) => name.clone(),
        Type::Array(element, len) => {
            format!("::hip_build::rust_array<{}, {len}>", spelled(element))
        }
        Type::Pointer { mutable, pointee } => format!(
            "::hip_build::rust_{}_pointer<{}>",
            if *mutable { "mut" } else { "const" },
            pointee.as_deref().map_or_else(|| "void".to_owned(), spelled),
        ),
    }
}

/// C++ has no negative literals, and no signed ones from 2^63 on.
fn integer(value: i128) -> String {
    match i64::try_from(value) {
        Ok(i64::MIN) => "INT64_MIN".to_owned(),
        Ok(_) => value.to_string(),
        Err(_) => format!("{value}u"),
    }
}

/// A string literal that holds exactly `text`.
fn literal(text: &str) -> String {
    let escape = |character: char| match character {
        '"' | '\\' | '?' => format!("\\{character}"),
        _ if character.is_ascii_control() => format!("\\{:03o}", u32::from(character)),
        _ => character.to_string(),
    };
    format!("\"{}\"", text.chars().map(escape).collect::<String>())
}
