//! A kernel's launch function. Its own variables begin with two underscores.

use super::structure::raw_name;
use super::{ALLOW, POD, SUPPORT, declared_generics, docs, given_as, used_generics};
use crate::kernels::declarations::{
    Argument, Declarations, Grid, Kernel, Signature, StreamSource, angled, listed, unraw,
};
use crate::kernels::parameter::{Demand, Measure, Memory, Parameter, Path, Size, Term};
use crate::kernels::types::Type;

const SAFETY: &str = "///
/// # Safety
///
/// With these arguments and this launch, the kernel must stay inside the memory that it is given,
/// write only where it has `&mut`, and have no data race.
";

pub fn generate(kernel: &Kernel, all: &Declarations) -> String {
    let signature = &kernel.signature;
    let name = &signature.item.name;
    // A parameter may not share its name with a static, a constant or another parameter.
    let symbols = all.symbols.iter().map(|symbol| &symbol.item);
    let constants = all.constants.iter().map(|constant| &constant.item);
    let mut taken: Vec<_> = symbols.chain(constants).map(|item| item.name.clone()).collect();
    let mut claim = |wanted: &str| {
        let mut name = wanted.to_owned();
        while taken.contains(&name) {
            name.push('_');
        }
        taken.push(name.clone());
        name
    };
    let body = Body {
        parameters: signature.parameters.iter().map(|each| (claim(&each.name), each)).collect(),
        leaves: signature.parameters.iter().flat_map(Parameter::flattened).collect(),
        stream: claim("stream"),
        launch: claim("launch"),
    };

    let mut inputs = String::new();
    if kernel.stream == StreamSource::Caller {
        inputs += &format!("    {}: &::hip_rt::Stream,\n", body.stream);
    }
    if kernel.grid.is_none() {
        inputs += &format!("    {}: ::hip_rt::Launch,\n", body.launch);
    }
    for (name, each) in body.parameters.iter().filter(|(_, each)| each.measures.is_empty()) {
        inputs += &format!("    {name}: {},\n", taken_as(each));
    }
    let used = used_generics(signature);
    let (turbofish, condition) = if signature.generics.is_empty() {
        (String::new(), String::new())
    } else {
        (format!("::{used}"), format!(" where (): {name}::Instance{used}"))
    };
    let mut docs = docs(&signature.item, "launch function of the kernel");
    if !signature.safe && !signature.item.docs.iter().any(|line| line.contains("# Safety")) {
        docs += SAFETY;
    }
    let (safety, author) =
        if signature.safe { ("", "its author") } else { ("unsafe ", "the caller") };
    let statements: String =
        body.statements(kernel).iter().map(|it| format!("    {it};\n")).collect();
    format!(
        "{docs}{ALLOW}
#[inline]
#[track_caller]
pub {safety}fn {name}{generics}(
{inputs}) -> ::hip_rt::Result<()>{condition} {{
    let __kernel = {name}::kernel{turbofish}();
{statements}    // SAFETY: the C++ unit asserts the signature, and {author} vouches for the kernel's body.
    unsafe {{ __kernel.launch_with({stream}, {launch}, __args, __inner) }}
}}
",
        generics = angled(declared_generics(signature, &format!(": {POD}"))),
        stream = body.stream,
        launch = body.launch,
    )
}

/// A struct of arrays is lent, so that it serves many launches.
fn taken_as(parameter: &Parameter) -> String {
    if !parameter.holds_arrays() {
        return given_as(parameter, "");
    }
    let mutable = parameter.arrays().any(|(_, memory)| memory.mutable);
    format!("&{}{}<'_>", if mutable { "mut " } else { "" }, parameter.ty)
}

struct Body<'a> {
    /// Each with its name in the function.
    parameters: Vec<(String, &'a Parameter)>,
    /// The parameters, with each struct of arrays replaced by its fields.
    leaves: Vec<(Path, &'a Parameter)>,
    stream: String,
    launch: String,
}

impl Body<'_> {
    /// They check the sizes, and then make `__args`, `__inner`, the launch and the stream.
    fn statements(&self, kernel: &Kernel) -> Vec<String> {
        let mut all = Vec::new();
        for (path, each) in self.leaves.iter().filter(|(_, each)| !each.measures.is_empty()) {
            let measures = listed(each.measures.iter().map(|it| self.measured(it, parent(path))));
            let (value, ty, shown) = (self.value(path), &each.ty, shown(path));
            all.push(format!(
                "let {value}: {ty} = {SUPPORT}::agreed(__kernel, {shown:?}, [{measures}])?"
            ));
        }
        let Signature { safe, instances, .. } = &kernel.signature;
        let mut arguments = instances.iter().flat_map(|instance| &instance.arguments);
        let complex = arguments.any(|it| matches!(it, Argument::Type(Type::Complex(_))));
        for (path, each) in &self.leaves {
            all.extend(each.demands.iter().map(|demand| self.demand(demand, path)));
            if let (Some(vector), Some(_), true) = (each.ty.vector(complex), each.memory, *safe) {
                let (array, shown) = (self.optional(path), shown(path));
                let bytes = format!("::core::mem::size_of::<{vector:#}>()");
                all.push(format!("{SUPPORT}::aligned(__kernel, {shown:?}, {array}, {bytes})?"));
            }
        }
        all.extend(kernel.grid.iter().map(|it| format!("let {} = {}", self.launch, self.grid(it))));

        let (mut args, mut inner) = (Vec::new(), Vec::new());
        for (index, (_, each)) in self.parameters.iter().enumerate() {
            let path = vec![each.name.clone()];
            if each.holds_arrays() {
                all.push(format!("let __raw{index} = {}", self.raw(each, &path)));
                args.push((path, format!("::hip_rt::Arg::value(&__raw{index})")));
                inner.extend(each.arrays().map(|(path, _)| (path.clone(), self.arg(&path))));
            } else {
                args.push((path.clone(), self.arg(&path)));
            }
        }
        for (name, list) in [("__args", &args), ("__inner", &inner)] {
            let each: String = list.iter().map(|(_, arg)| format!("\n        {arg},")).collect();
            all.push(format!("let {name}: [::hip_rt::Arg<'_>; {}] = [{each}]", list.len()));
        }

        // An array that is written cannot be shared, so its stream is the only right one.
        let mut arrays = self.leaves.iter().filter_map(|(path, each)| Some((path, each.memory?)));
        let written = arrays.find(|(_, memory)| memory.mutable && !memory.optional);
        let owners = match (&kernel.stream, written) {
            (StreamSource::Caller, _) => return all,
            (StreamSource::Arrays, None) => "&__args, &__inner".to_owned(),
            (StreamSource::Array(owner), _) | (StreamSource::Arrays, Some((owner, _))) => {
                let (name, list) =
                    if owner.len() > 1 { ("__inner", inner) } else { ("__args", args) };
                let index = list.iter().position(|(path, _)| path == owner).unwrap_or_default();
                format!("&{name}[{index}..={index}], &[]")
            }
        };
        all.push(format!("let {} = {SUPPORT}::owner({owners})", self.stream));
        all
    }

    fn leaf(&self, path: &[String]) -> Option<(usize, &Parameter)> {
        let index = self.leaves.iter().position(|(each, _)| each == path)?;
        Some((index, self.leaves[index].1))
    }

    fn memory(&self, path: &[String]) -> Option<Memory> {
        self.leaf(path)?.1.memory
    }

    /// The Rust expression for a parameter or a field.
    fn value(&self, path: &[String]) -> String {
        if let Some((index, _)) = self.leaf(path).filter(|(_, it)| !it.measures.is_empty()) {
            return format!("__size{index}");
        }
        let renamed = self.parameters.iter().filter(|(_, each)| each.name == path[0]);
        Vec::from_iter(renamed.map(|(name, _)| name).chain(&path[1..]).cloned()).join(".")
    }

    /// An array as an `Option` of a shared reference.
    fn optional(&self, path: &[String]) -> String {
        match self.memory(path) {
            Some(Memory { optional: true, .. }) => format!("{}.as_deref()", self.value(path)),
            _ => format!("Some(&*{})", self.value(path)),
        }
    }

    /// The `Option<usize>` of a size. Its path starts in the struct at `within`.
    fn dimension(&self, Measure { dimension, array }: &Measure, within: &[String]) -> String {
        format!("{}.map(|__it| __it.{dimension}())", self.optional(&[within, array].concat()))
    }

    fn measured(&self, measure: &Measure, within: &[String]) -> String {
        let (array, size) =
            (shown(&[within, &measure.array].concat()), self.dimension(measure, within));
        format!("({array:?}, {:?}, {size})", measure.dimension)
    }

    fn demand(&self, Demand { dimension, size, or_more }: &Demand, path: &[String]) -> String {
        let measured = self.measured(&Measure { dimension, array: path.to_vec() }, &[]);
        let (text, size) = (&size.text, self.size(size, parent(path)));
        format!("{SUPPORT}::demand(__kernel, {measured}, {text:?}, {size}, {or_more})?")
    }

    fn size(&self, Size { text, term }: &Size, within: &[String]) -> String {
        match term {
            Term::Number(number) => format!("{number}_usize"),
            _ => format!(
                "{SUPPORT}::size(__kernel, {text:?}, || Some({}))?",
                self.term(term, within)
            ),
        }
    }

    /// A `usize`, in a closure that returns `None` if there is none.
    fn term(&self, term: &Term, within: &[String]) -> String {
        let converted = |value: &str| format!("usize::try_from({value}).ok()?");
        match term {
            Term::Number(number) => format!("{number}_usize"),
            Term::Generic(name) => converted(name),
            Term::Value(path) => converted(&self.value(&[within, path].concat())),
            Term::Measure(measure) => format!("{}.unwrap_or(0)", self.dimension(measure, within)),
            Term::Call(method, operands) => {
                let [left, right] = operands.each_ref().map(|each| self.term(each, within));
                match *method {
                    "div_ceil" => {
                        format!("{left}.div_ceil(Some({right}).filter(|&__it| __it > 0)?)")
                    }
                    _ if method.starts_with("checked") => format!("{left}.{method}({right})?"),
                    _ => format!("{left}.{method}({right})"),
                }
            }
        }
    }

    fn grid(&self, grid: &Grid) -> String {
        let dim3 = |sizes: &[Size]| {
            let all = sizes.iter().map(|it| self.size(it, &[])).chain(["1", "1"].map(String::from));
            format!("::hip_rt::Dim3([{}])", listed(all.take(3)))
        };
        let make = if grid.of_blocks { "new" } else { "tiling" };
        let shared =
            grid.shared_bytes.iter().map(|it| format!(".shared::<u8>({})", self.size(it, &[])));
        let shared: String = shared.collect();
        format!("::hip_rt::Launch::{make}({}, {}){shared}", dim3(&grid.extent), dim3(&grid.block))
    }

    /// What the kernel receives for a struct of arrays, or for one of its fields.
    fn raw(&self, parameter: &Parameter, path: &[String]) -> String {
        if parameter.holds_arrays() {
            let fields = parameter.fields().map(|field| {
                let path = [path, std::slice::from_ref(&field.name)].concat();
                format!("\n        {}: {},", field.name, self.raw(field, &path))
            });
            return format!(
                "{} {{{} }}",
                raw_name(&parameter.ty.to_string()),
                String::from_iter(fields)
            );
        }
        match parameter.memory {
            Some(Memory { mutable, .. }) => {
                let (array, cast) = (self.optional(path), if mutable { ".cast_mut()" } else { "" });
                format!("{array}.map_or(::core::ptr::null(), |__it| __it.as_ptr()){cast}")
            }
            None => self.value(path),
        }
    }

    /// The `Arg` for a parameter, or for an array in a struct.
    fn arg(&self, path: &[String]) -> String {
        let value = self.value(path);
        let Some(Memory { mutable, optional, .. }) = self.memory(path) else {
            return format!("::hip_rt::Arg::value(&{value})");
        };
        let convert = if mutable { "::hip_rt::Arg::output" } else { "::hip_rt::Arg::input" };
        let arg = if optional {
            let lend = if mutable && path.len() > 1 { ".as_deref_mut()" } else { "" };
            format!("{value}{lend}.map_or_else(::hip_rt::Arg::null, {convert})")
        } else {
            format!("{convert}({value})")
        };
        format!("{arg}.named({:?})", shown(path))
    }
}

/// The path of the struct that holds a field, which is empty for a parameter.
fn parent(path: &[String]) -> &[String] {
    &path[..path.len() - 1]
}

/// As errors give it.
fn shown(path: &[String]) -> String {
    Vec::from_iter(path.iter().map(|name| unraw(name))).join(".")
}
