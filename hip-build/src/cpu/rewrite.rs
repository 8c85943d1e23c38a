//! Turns preprocessed HIP into standard C++, on top of `include/cpu/hip/cpu_detail/kernel.h`.

use crate::cpp::{Declarator, Edits, MARKERS, Tokens};
use std::collections::{BTreeMap, BTreeSet};
use std::ops::Range;

pub(super) fn rewrite<'a>(tokens: &'a Tokens<'a>) -> Edits<'a> {
    let mut rewriter = Rewriter {
        tokens,
        edits: Edits::new(tokens),
        exports_variables: tokens.find(0..tokens.len(), "__hip_cpu_exports_variables").is_some(),
        external: BTreeSet::new(),
        namespaces: Vec::new(),
        body: 0..0,
        kernel_body: 0..0,
        header: None,
        dynamic_shared: BTreeSet::new(),
        declared_bounds: BTreeMap::new(),
    };
    (0..tokens.len()).for_each(|index| rewriter.visit(index));
    rewriter.use_device_overloads();
    rewriter.edits
}

/// GCC calls no hook where a structure is stored from a call or loaded for one, nor in the standard
/// library's built-in copies. So kernels inline all that they can, and those copies become calls.
pub(super) fn expose_accesses(tokens: &Tokens, edits: &mut Edits) {
    for kernel in tokens.functions("__global__") {
        let marker = tokens.until(kernel.head, &["__global__"]);
        edits.insert_after(marker, " __attribute__((flatten)) ");
    }
    for at in tokens.functions("__device__").into_iter().flat_map(|it| it.head) {
        if matches!(tokens.at(at), "noinline" | "__noinline__") {
            edits.replace(at, "unused");
        }
    }
    let declared = tokens.find(0..tokens.len(), "memset").unwrap_or(tokens.len());
    for at in (declared..tokens.len()).filter(|&at| tokens.origin(at).is_system) {
        if let Some(name @ ("memmove" | "memset")) = tokens.at(at).strip_prefix("__builtin_") {
            edits.replace(at, &format!("::{name}"));
        }
    }
}

struct Rewriter<'a> {
    tokens: &'a Tokens<'a>,
    edits: Edits<'a>,
    exports_variables: bool,
    /// The `__device__` variables that have been declared `extern`.
    external: BTreeSet<&'a str>,
    /// The open namespaces, each as `name::`. Unnamed ones and `extern "C"` blocks are empty.
    namespaces: Vec<String>,
    /// The latest braces that are no namespace: a function, a class or an initialiser.
    body: Range<usize>,
    kernel_body: Range<usize>,
    /// The `template <…>` of the current declaration in a namespace.
    header: Option<Range<usize>>,
    /// The `extern __shared__` arrays so far, by scope and name.
    dynamic_shared: BTreeSet<(String, &'a str)>,
    /// For kernels that are not defined yet, by template header, name and number of parameters.
    declared_bounds: BTreeMap<(Option<String>, String, usize), String>,
}

impl Rewriter<'_> {
    fn visit(&mut self, index: usize) {
        let tokens = self.tokens;
        let in_header = self.header.as_ref().is_some_and(|header| header.contains(&index));
        let in_namespace = !self.body.contains(&index) && !in_header;
        let token = tokens.at(index);
        match token {
            "template" if in_namespace && tokens.at(index + 1) == "<" => {
                self.header = Some(index..tokens.skip(index + 1));
            }
            ";" if in_namespace => self.header = None,
            "{" if in_namespace => self.enter(index),
            "}" if in_namespace => drop(self.namespaces.pop()),
            "<<<" if tokens.before(index) != "operator" => self.launch(index),
            "__launch_bounds__" => self.edits.remove(index..tokens.skip(index + 1)),
            // Not a macro, because the standard library uses the word inside `__attribute__((…))`.
            "__noinline__" if !matches!(tokens.before(index), "(" | "," | "::" | "[") => {
                self.edits.insert_before(index, "__attribute__((");
                self.edits.insert_after(index, "))");
            }
            "__syncthreads" if self.kernel_body.contains(&index) && tokens.at(index + 2) == ")" => {
                self.edits.insert_after(index + 1, "::hip_cpu::InKernel{}");
            }
            "__global__" => self.kernel(index),
            "__shared__" => self.shared(index, in_namespace),
            "__device__" | "__constant__" | "__managed__" if in_namespace => self.variables(index),
            _ => {}
        }
        if token.starts_with("__") && MARKERS.contains(&token) {
            self.edits.remove(index..index + 1);
        }
    }

    fn use_device_overloads(&mut self) {
        let tokens = self.tokens;
        for (brace, head) in tokens.device_functions() {
            let is_named = |at| matches!(tokens.at(at), "min" | "max");
            if tokens.is_marked_for_device(head) && (brace..tokens.close(brace)).any(is_named) {
                self.edits.insert_after(brace, " using namespace ::hip_cpu::on_device;");
            }
        }
    }

    fn enter(&mut self, brace: usize) {
        let tokens = self.tokens;
        self.header = None;
        if let Some(key) = tokens.find(tokens.statement_start(brace)..brace, "namespace") {
            let start = tokens.skip_attributes(key + 1);
            let name = tokens.text(start..tokens.until(start..brace, &["__attribute__"]));
            let separator = if name.is_empty() { "" } else { "::" };
            self.namespaces.push(name + separator);
        } else if tokens.before(brace).starts_with('"') {
            self.namespaces.push(String::new());
        } else {
            self.body = brace..tokens.skip(brace);
        }
    }

    /// `kernel<<<configuration>>>(arguments)` becomes `(Launch(configuration), kernel(arguments))`.
    fn launch(&mut self, open: usize) {
        let tokens = self.tokens;
        let Some(call) = self.launch_arguments(open) else {
            return;
        };
        let refusal = match self.kernel_body.contains(&open) {
            true => "[] { static_assert(false, \"a kernel cannot launch a kernel\"); }, ",
            false => "",
        };
        let configuration = tokens.text(open + 1..call - 3);
        self.edits.insert_before(
            tokens.expression_start(open),
            format!("({refusal}::hip_cpu::Launch({configuration}), "),
        );
        self.edits.remove(open..call);
        self.edits.insert_after(tokens.close(call), ")");
    }

    /// The `(` after the `>>>` that closes a launch's configuration.
    fn launch_arguments(&self, open: usize) -> Option<usize> {
        let tokens = self.tokens;
        let mut index = open + 1;
        while !matches!(tokens.at(index), ";" | "") {
            if (index..).zip([">", ">", ">", "("]).all(|(at, text)| tokens.at(at) == text) {
                return Some(index + 3);
            }
            index = if tokens.at(index) == "<" { index + 1 } else { tokens.skip(index) };
        }
        None
    }

    /// Starts a kernel's body with the code that registers it, and that launches it when the host
    /// calls it.
    fn kernel(&mut self, marker: usize) {
        let tokens = self.tokens;
        let start = self.header.as_ref().map_or(tokens.statement_start(marker), |it| it.start);
        let open = tokens.parameter_list(marker);
        let close = tokens.close(open);
        let brace = tokens.until(close + 1..tokens.len(), &["{", ";"]);
        let bounds = self.bounds(start..brace, open);
        if tokens.at(brace) != "{" {
            return;
        }

        let parameters = self.parameters(open + 1..close);
        let list = |each: fn(&str) -> String| {
            let items = parameters.iter().map(|(name, dots)| each(name) + dots);
            items.collect::<Vec<_>>().join(", ")
        };
        let mut name = tokens.text(tokens.expression_start(open)..open);
        if parameters.iter().any(|(parameter, _)| *parameter == name) {
            name = format!("::{}{name}", self.namespaces.concat());
        }
        name += &self.template_arguments();
        let prologue = format!(
            " using __hip_kernel = ::hip_cpu::Kernel<void (*)({types}), &{name}, \
             ::hip_cpu::launch_bound({bounds})>; \
             if (::hip_cpu::on_host()) return __hip_kernel::launch({values});",
            types = list(|name| format!("::hip_cpu::Passed<decltype({name})>")),
            values = list(str::to_owned),
        );
        self.edits.insert_after(brace, prologue);
        self.kernel_body = brace..tokens.close(brace);
        self.edits.insert_before(self.kernel_body.end, "::hip_cpu::reach_end(); ");
    }

    /// The arguments of the kernel's `__launch_bounds__`, which an earlier declaration may have.
    fn bounds(&mut self, declaration: Range<usize>, open: usize) -> String {
        let tokens = self.tokens;
        let identity = (
            self.header.clone().map(|header| tokens.text(header)),
            self.namespaces.concat() + &tokens.text(tokens.expression_start(open)..open),
            tokens.items(open + 1..tokens.close(open)).len(),
        );
        let earlier = self.declared_bounds.remove(&identity);
        let own = tokens.find(declaration.clone(), "__launch_bounds__");
        let own = own.map(|at| tokens.text(at + 2..tokens.close(at + 1)));
        let bounds = own.or(earlier).unwrap_or_default();
        if tokens.at(declaration.end) == ";" {
            self.declared_bounds.insert(identity, bounds.clone());
        }
        bounds
    }

    fn parameters(&mut self, list: Range<usize>) -> Vec<(String, &'static str)> {
        let tokens = self.tokens;
        if tokens.text(list.clone()) == "void" {
            return Vec::new();
        }
        let items = tokens.items(list).into_iter();
        items.map(|item| self.name(tokens.declarator(item, false))).collect()
    }

    /// `<T, N>` for a declaration that starts with `template <class T, int N>`.
    fn template_arguments(&mut self) -> String {
        let tokens = self.tokens;
        let Some(header) = self.header.clone() else {
            return String::new();
        };
        if tokens.before(header.end) != ">" {
            let advice = "put the comparison in this template's parameters in parentheses";
            self.edits.insert_before(header.start, format!("static_assert(false, \"{advice}\"); "));
        }
        let items = tokens.items(header.start + 2..header.end - 1).into_iter();
        let names: Vec<_> = items
            .map(|item| self.name(tokens.template_parameter(item)))
            .map(|(name, dots)| name + dots)
            .collect();
        match names.is_empty() {
            true => String::new(),
            false => format!("<{}>", names.join(", ")),
        }
    }

    /// A parameter's name, given here if it has none, and the `...` that expands it.
    fn name(&mut self, Declarator { at, named, pack }: Declarator) -> (String, &'static str) {
        let dots = if pack { "..." } else { "" };
        if named {
            return (self.tokens.at(at).to_owned(), dots);
        }
        let name = format!("__hip_unnamed_{at}");
        self.edits.insert_before(at, format!(" {name} "));
        (name, dots)
    }

    /// A block runs on one system thread, so its shared memory is `thread_local`.
    fn shared(&mut self, marker: usize, in_namespace: bool) {
        let tokens = self.tokens;
        let start = tokens.statement_start(marker);
        let end = tokens.until(marker..tokens.len(), &[";"]);
        let declared = self.declared(start..end);
        let has = |word| tokens.find(start..declared.first().map_or(end, |(at, _)| *at), word);
        let storage = match has("static") {
            Some(_) => "thread_local ",
            None => "static thread_local ",
        };
        if has("extern").is_some() && self.is_repeated(marker, in_namespace, &declared) {
            return self.edits.remove(start..end);
        }
        self.edits.insert_before(tokens.skip_attributes(start), storage);

        if let Some(word) = has("extern") {
            self.edits.remove(word..word + 1);
            for (name, item) in declared {
                self.edits.insert_before(name, "(&");
                self.edits.insert_after(name, ")");
                self.edits.insert_before(item.end, " = ::hip_cpu::DynamicShared{}");
            }
        } else if in_namespace && self.header.is_none() {
            for (at, _) in declared {
                let name = tokens.at(at);
                let record = format!(
                    " static ::hip_cpu::OuterShared __hip_shared_{at}(\
                     []() -> const volatile void* {{ return &{name}; }}, sizeof {name});"
                );
                self.edits.insert_after(end, record);
            }
        } else if !in_namespace {
            let names: Vec<_> = declared.iter().map(|&(at, _)| tokens.at(at)).collect();
            let owner = match self.kernel_body.contains(&marker) {
                true => "__hip_kernel",
                false => "void",
            };
            let claim = format!(
                " static thread_local unsigned long long __hip_block_{position}; \
                 ::hip_cpu::claim_shared<{owner}, {position}>(__hip_block_{position}, {names});",
                position = marker - self.body.start,
                names = names.join(", "),
            );
            self.edits.insert_after(end, claim);
        }
    }

    /// Whether the same scope has declared these `extern __shared__` arrays before.
    fn is_repeated(
        &mut self,
        marker: usize,
        in_namespace: bool,
        declared: &[(usize, Range<usize>)],
    ) -> bool {
        let scope = match in_namespace {
            true => self.namespaces.concat(),
            false => self.tokens.enclosing(marker).to_string(),
        };
        let names = declared.iter().map(|&(at, _)| (scope.clone(), self.tokens.at(at)));
        let known = self.dynamic_shared.len();
        self.dynamic_shared.extend(names);
        self.dynamic_shared.len() == known
    }

    /// Registers the variables that a `__device__` declaration defines, if it defines any.
    fn variables(&mut self, marker: usize) {
        let tokens = self.tokens;
        let start = tokens.statement_start(marker);
        let first = tokens.declarator(start..tokens.len(), false);
        let has = |word| tokens.find(start..first.at, word).is_some();
        let takes_parameters = tokens.at(first.at + 1) == "("
            && !tokens.at(first.at + 2).starts_with(|c: char| c.is_ascii_digit() || c == '-');
        let seen = (start..marker).any(|at| MARKERS.contains(&tokens.at(at)));
        if !first.named || takes_parameters || seen || has("__shared__") {
            return;
        }
        if let Some(header) = &self.header {
            // Only the assembly lists a template's instances, and this marks them there.
            let is_own_name = tokens.at(first.at + 1) != "<" && tokens.before(first.at) != "::";
            if is_own_name && !["const", "constexpr", "static"].into_iter().any(has) {
                self.edits
                    .insert_after(header.end - 1, " __attribute__((visibility(\"protected\")))");
            }
            return;
        }
        let end = tokens.until(marker..tokens.len(), &[";"]);
        let declared = self.declared(start..end);
        let mut names = declared.iter().map(|&(at, _)| tokens.at(at));
        if has("extern") {
            self.external.extend(names);
        } else if !self.exports_variables
            && !has("static")
            && tokens.before(first.at) != "::"
            && !names.any(|name| self.external.contains(name))
        {
            // Without relocatable code, each file's variables are its own.
            self.edits.insert_before(tokens.skip_attributes(start), "static ");
        }
        for (at, item) in declared {
            if has("extern") && tokens.until(at..item.end, &["=", "{"]) == item.end {
                continue;
            }
            let name = tokens.text(tokens.expression_start(at + 1)..at + 1);
            let managed = if has("__managed__") { ", true" } else { "" };
            self.edits.insert_after(
                end,
                format!(" static ::hip_cpu::Variable __hip_variable_{at}{{{name}{managed}}};"),
            );
        }
    }

    /// Each name that a declaration introduces, with its part of the declaration.
    fn declared(&self, declaration: Range<usize>) -> Vec<(usize, Range<usize>)> {
        let items = self.tokens.items(declaration).into_iter().enumerate();
        items
            .map(|(position, item)| (self.tokens.declarator(item.clone(), position > 0), item))
            .filter(|(declarator, _)| declarator.named)
            .map(|(declarator, item)| (declarator.at, item))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::Tokens;

    fn rewrite(source: &[u8]) -> Vec<u8> {
        super::rewrite(&Tokens::new(source)).apply(source)
    }

    /// Broken source must get as far as the compiler, whose message then has the right line.
    #[test]
    fn any_source_keeps_its_lines() {
        let words = "__global__ __device__ __shared__ __launch_bounds__ __noinline__ __shfl( \
            __syncthreads() extern namespace template typename decltype if else for do case return \
            volatile x[ int x x x <<< >>> < > ( ( ) ) { { } } [ ] ; ; ; : :: , = * & ... \" ' R\"x(;)x\" /* #";
        let words: Vec<_> = words.split(' ').chain(["\n"; 4]).collect();
        let mut random = fastrand::Rng::with_seed(1);
        let mut compared = 0;
        for round in 0..5000 {
            let mut source = ["", "__global__ void k() {"][round % 2].to_owned();
            source.extend(
                (0..random.usize(..40)).flat_map(|_| [random.choice(&words).unwrap(), " "]),
            );
            source += "\n*/ ; ; ; end ;";
            let line_of_end = |text: &[u8]| {
                let tokens = Tokens::new(text);
                (0..tokens.len())
                    .rfind(|&at| tokens.at(at) == "end")
                    .map(|at| tokens.origin(at).line)
            };
            // A bracket that never closes can take the rest of the source with it.
            if let Some(line) = line_of_end(&rewrite(source.as_bytes())) {
                assert!(line_of_end(source.as_bytes()).is_none_or(|it| it == line), "{source}");
                compared += 1;
            }
        }
        assert!(compared > 2500);
    }

    #[test]
    fn plain_cpp_is_left_alone() {
        let source = b"template <class T> S& operator<<<T>(S&, T); auto s = \"__global__ \xff\";\n\
            __attribute__((__noinline__)) int f(int a) { return a << 1 < 2 ? __all_of(a) : '{'; }";
        assert_eq!(rewrite(source), source);
    }
}
