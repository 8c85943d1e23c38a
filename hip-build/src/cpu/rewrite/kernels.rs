//! `__global__` functions.

use super::Rewriter;
use crate::cpp::Declarator;
use std::ops::Range;

impl Rewriter<'_> {
    /// Starts a kernel's body with the code that registers it, and that launches it when the host
    /// calls it.
    pub(super) fn kernel(&mut self, marker: usize) {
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
}
