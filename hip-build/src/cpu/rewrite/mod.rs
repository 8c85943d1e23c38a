//! Turns preprocessed HIP into standard C++, on top of `include/cpu/hip/cpu_detail/kernel.h`.

mod kernels;
mod variables;

use crate::cpp::{Edits, Function, MARKERS, Tokens, follow_global_extremes, show_device_extremes};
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
    follow_global_extremes(tokens, &mut rewriter.edits);
    for (brace, head) in tokens.device_functions() {
        if tokens.is_marked_for_device(head.clone()) {
            show_device_extremes(tokens, &Function { head, brace }, &mut rewriter.edits);
        }
    }
    rewriter.edits
}

/// Does for the lambdas and `constexpr` functions that make these calls what `rewrite` does for
/// marked functions. Only the compiler can tell which of them a kernel reaches.
pub(super) fn show_extremes_at(tokens: &Tokens, calls: &BTreeSet<usize>, edits: &mut Edits) {
    let mut left = calls.clone();
    // An inner function comes first, and takes its calls from those round it.
    for (brace, head) in tokens.device_functions().into_iter().rev() {
        let own = Vec::from_iter(left.range(brace..tokens.skip(brace)).copied());
        own.iter().for_each(|call| _ = left.remove(call));
        if !own.is_empty() && !tokens.is_marked_for_device(head.clone()) {
            show_device_extremes(tokens, &Function { head, brace }, edits);
        }
    }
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
    /// The names that have been declared `extern`.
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
            "extern" if !tokens.origin(index).is_system => self.note_external(index),
            "__global__" => self.kernel(index),
            "__shared__" => self.shared(index, in_namespace),
            "__device__" | "__constant__" | "__managed__" if in_namespace => self.variables(index),
            _ => {}
        }
        if token.starts_with("__") && MARKERS.contains(&token) {
            self.edits.remove(index..index + 1);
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
