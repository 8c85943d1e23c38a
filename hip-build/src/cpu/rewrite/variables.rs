//! `__shared__`, `__device__`, `__constant__` and `__managed__` variables.

use super::Rewriter;
use crate::cpp::MARKERS;
use std::ops::Range;

impl Rewriter<'_> {
    /// A block runs on one system thread, so its shared memory is `thread_local`.
    pub(super) fn shared(&mut self, marker: usize, in_namespace: bool) {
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
    pub(super) fn variables(&mut self, marker: usize) {
        let tokens = self.tokens;
        let start = tokens.statement_start(marker);
        let first = tokens.declarator(start..tokens.len(), false);
        let has = |word| tokens.find(start..first.at, word).is_some();
        let takes_parameters = tokens.at(first.at + 1) == "("
            && !tokens.at(first.at + 2).starts_with(|c: char| c.is_ascii_digit() || c == '-');
        let seen = (start..marker).any(|at| MARKERS.contains(&tokens.at(at)));
        let is_instantiation = has("template") && self.header.is_none();
        if !first.named || takes_parameters || seen || is_instantiation || has("__shared__") {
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
        if !self.exports_variables
            && !has("extern")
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

    /// A variable that has been declared `extern` cannot become `static`.
    pub(super) fn note_external(&mut self, word: usize) {
        let tokens = self.tokens;
        let declaration = word..tokens.until(word..tokens.len(), &[";", "{"]);
        let declared = self.declared(declaration);
        self.external.extend(declared.into_iter().map(|(at, _)| tokens.at(at)));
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
