//! The little of C++'s grammar that the rewriting needs.

use super::tokens::Tokens;
use std::collections::BTreeMap;
use std::ops::Range;

/// The words that `hip_runtime.h` leaves in the source for the rewriting to find.
pub(crate) const MARKERS: [&str; 6] =
    ["__global__", "__host__", "__device__", "__constant__", "__managed__", "__shared__"];

const ATTRIBUTES: [&str; 3] = ["__attribute__", "alignas", "__launch_bounds__"];

#[rustfmt::skip]
const QUALIFIERS: [&str; 20] = [
    "const", "volatile", "static", "extern", "inline", "constexpr", "constinit", "thread_local",
    "register", "__restrict", "__restrict__", "__extension__", "struct", "class", "union", "enum",
    "typename", "template", "__inline", "__inline__",
];

#[rustfmt::skip]
const BUILT_IN_TYPES: [&str; 11] = [
    "void", "bool", "char", "short", "int", "long", "signed", "unsigned", "float", "double",
    "__int128",
];

/// Keywords that can stand right before an expression.
const LEAD_INS: [&str; 4] = ["return", "else", "do", "void"];

/// The operators that may skip an operand, from the one that binds tightest.
pub(crate) const CHOICES: [&str; 5] = ["&&", "and", "||", "or", "?"];

/// Where a declaration's name is, or would be.
pub(crate) struct Declarator {
    /// The name, or the token before which a name belongs.
    pub at: usize,
    pub named: bool,
    pub pack: bool,
}

/// A function's definition.
pub(crate) struct Function {
    /// What comes before its body.
    pub head: Range<usize>,
    pub brace: usize,
}

/// Where a statement ends, and the statements that it controls.
pub(crate) struct Statement {
    pub end: usize,
    pub parts: Vec<Range<usize>>,
}

impl Tokens<'_> {
    /// The statement that starts at `start`. A label counts as one of its own.
    pub fn statement(&self, start: usize) -> Statement {
        let part = |start: usize| start..self.statement(start).end;
        let through = |from: usize, stop| self.until(from..self.len(), &[stop]) + 1;
        let mut parts = Vec::new();
        let end = match self.at(start) {
            "{" => self.skip(start),
            "if" | "for" | "while" | "switch" => {
                let head = through(start, "(") - 1;
                parts.push(part(self.skip(head)));
                if self.at(start) == "if" && self.at(parts[0].end) == "else" {
                    parts.push(part(parts[0].end + 1));
                }
                parts[parts.len() - 1].end
            }
            "do" => {
                parts.push(part(start + 1));
                through(parts[0].end, ";")
            }
            "[" if self.at(start + 1) == "[" => self.statement(self.skip(start)).end,
            word if word == "case" || self.at(start + 1) == ":" => through(start, ":"),
            _ => through(start, ";"),
        };
        Statement { end, parts }
    }

    /// The operands that the `?`, `&&` or `||` at `operator` may skip.
    pub fn conditional_operands(&self, operator: usize) -> Vec<Range<usize>> {
        let stops: &[&str] = match self.at(operator) {
            // As in `static_cast<T&&>(x)`.
            "&&" if matches!(self.at(operator + 1), ">" | "...") => return Vec::new(),
            "&&" | "and" => &CHOICES,
            "||" | "or" => &CHOICES[2..],
            "?" => {
                let first = self.operand(operator + 1, &[]);
                let second = self.operand(first.end + 1, &[]);
                return if self.at(first.end) == ":" { vec![first, second] } else { Vec::new() };
            }
            _ => return Vec::new(),
        };
        let operand = self.operand(operator + 1, &[stops, &["="]].concat());
        // As in `auto&& x = y`.
        if self.at(operand.end) == "=" { Vec::new() } else { vec![operand] }
    }

    fn operand(&self, start: usize, stops: &[&str]) -> Range<usize> {
        let mut at = start;
        loop {
            at = match self.at(at) {
                word if stops.contains(&word) => return start..at,
                ":" | "," | ";" | ")" | "]" | "}" | "" => return start..at,
                "?" => self.operand(at + 1, &[]).end + 1,
                "<" if !self.opens_arguments(at) => at + 1,
                _ => self.skip(at),
            };
        }
    }

    /// Whether a `<` in an expression begins a template's arguments, and is no comparison.
    fn opens_arguments(&self, open: usize) -> bool {
        let end = self.skip(open);
        matches!(self.at(end), "(" | "{" | "::") && self.until(open + 1..end, &CHOICES) == end
    }

    /// The `(` before the parameters of the function that `marker` belongs to.
    pub fn parameter_list(&self, marker: usize) -> usize {
        let mut open = marker;
        while !matches!(self.at(open), "(" | ";" | "") {
            open = self.skip_attributes(self.skip(open));
        }
        open
    }

    /// The functions that have `marker` in their declarations.
    pub fn functions(&self, marker: &str) -> Vec<Function> {
        let markers = (0..self.len()).filter(|&at| self.at(at) == marker);
        let function = |at| {
            let mut brace = self.until(at..self.len(), &["{", ";"]);
            let has_initialisers = self.until(at..brace, &[":"]) < brace;
            while has_initialisers && self.at(brace) == "{" && self.follows_name(brace) {
                brace = self.until(self.skip(brace)..self.len(), &["{", ";"]);
            }
            let is_function = self.at(brace) == "{" && self.parameter_list(at) < brace;
            let is_function = is_function && !self.is_in_lambda_head(at);
            is_function.then(|| Function { head: self.statement_start(at)..brace, brace })
        };
        markers.filter_map(function).collect()
    }

    /// The `constexpr` functions outside system headers. Device code may call one that has no marker.
    pub fn constexpr_functions(&self) -> Vec<Function> {
        let mut functions = self.functions("constexpr");
        functions.retain(|Function { head, brace }| {
            let word = self.until(head.clone(), &["constexpr"]);
            let is_variable = self.at(self.until(word..*brace, &["operator", "="])) == "=";
            let is_specifier = word < *brace && self.before(word) != "if";
            is_specifier && !is_variable && !self.origin(*brace).is_system
        });
        functions
    }

    /// The heads of the kernels, device functions, `constexpr` functions and lambdas, by their braces.
    pub fn device_heads(&self) -> BTreeMap<usize, Range<usize>> {
        let all = [
            self.constexpr_functions(),
            self.functions("__global__"),
            self.functions("__device__"),
            self.lambdas(),
        ];
        all.into_iter().flatten().map(|it| (it.brace, it.head)).collect()
    }

    /// Those of them that have a body.
    pub fn device_functions(&self) -> BTreeMap<usize, Range<usize>> {
        let mut heads = self.device_heads();
        heads.retain(|&brace, _| self.is_body(brace));
        heads
    }

    /// Whether the braces hold statements or nothing, and so are no list of initial values.
    pub fn is_body(&self, brace: usize) -> bool {
        matches!(self.before(self.close(brace)), ";" | "}" | "{")
    }

    pub fn is_marked_for_device(&self, mut head: Range<usize>) -> bool {
        head.any(|at| matches!(self.at(at), "__global__" | "__device__"))
    }

    pub fn is_for_device_only(&self, head: Range<usize>) -> bool {
        self.is_marked_for_device(head.clone()) && self.find(head, "__host__").is_none()
    }

    fn follows_name(&self, at: usize) -> bool {
        self.before(at) == ">" || self.is_word(at.wrapping_sub(1))
    }

    fn is_in_lambda_head(&self, marker: usize) -> bool {
        let before = (0..marker).rfind(|&at| !MARKERS.contains(&self.at(at)));
        before.is_some_and(|at| self.at(at) == "]" && self.before(at) != "]")
    }

    /// The lambdas outside system headers.
    pub fn lambdas(&self) -> Vec<Function> {
        let follows_value = |at: usize| match self.before(at) {
            ")" | "]" | ">" | "[" => true,
            word => word != "return" && self.is_word(at.wrapping_sub(1)),
        };
        let captures = (0..self.len()).filter(|&at| {
            !self.origin(at).is_system && self.at(at) == "[" && self.at(at + 1) != "["
        });
        let lambda = |at| {
            let brace = self.until(at..self.len(), &["{", ";", ")", "]", "}", ",", "="]);
            (self.at(brace) == "{").then_some(Function { head: at..brace, brace })
        };
        captures.filter(|&at| !follows_value(at)).filter_map(lambda).collect()
    }

    /// The first token of the statement or declaration that holds `index`.
    pub fn statement_start(&self, index: usize) -> usize {
        let ends_one = |&at: &usize| matches!(self.at(at), ";" | "{" | "}" | ":");
        (0..index).rfind(ends_one).map_or(0, |at| at + 1)
    }

    /// The first token from `index` on that is no attribute and no marker.
    pub fn skip_attributes(&self, mut index: usize) -> usize {
        loop {
            index = match self.at(index) {
                "[" if self.at(index + 1) == "[" => self.skip(index),
                word if ATTRIBUTES.contains(&word) => self.skip(index + 1),
                word if MARKERS.contains(&word) || word == "__noinline__" => index + 1,
                _ => return index,
            };
        }
    }

    /// Finds the name in one declaration. `typed` says that its type came before `range`.
    pub fn declarator(&self, range: Range<usize>, mut typed: bool) -> Declarator {
        let (mut at, mut pack) = (range.start, false);
        let named = loop {
            at = self.skip_attributes(at);
            match self.at(at) {
                _ if at >= range.end => break false,
                "operator" => break false,
                "..." => pack = true,
                "(" if matches!(self.at(at + 1), "*" | "&" | "&&") => {}
                "*" | "&" | "&&" | "::" | "<" => {}
                "{" => typed = true,
                "decltype" | "__typeof__" | "typeof" => (at, typed) = (at + 1, true),
                word if QUALIFIERS.contains(&word) || word.starts_with('"') => {}
                word if BUILT_IN_TYPES.contains(&word) => typed = true,
                _ if !self.is_word(at) => break false,
                _ if self.at(self.skip_arguments(at + 1)) == "::" => {}
                _ if typed => break true,
                _ => typed = true,
            }
            let enters_declarator =
                self.at(at) == "(" && matches!(self.at(at + 1), "*" | "&" | "&&");
            at = if enters_declarator { at + 1 } else { self.skip(at) };
        };
        let at = at.min(range.end);
        Declarator { at, named, pack }
    }

    /// Finds the name in one parameter of a template.
    pub fn template_parameter(&self, range: Range<usize>) -> Declarator {
        let key = match self.at(range.start) {
            "template" => self.skip(range.start + 1),
            _ => range.start,
        };
        let is_type = matches!(self.at(key), "typename" | "class")
            && !matches!(self.at(key + 2), "::" | "<")
            && self.at(key + 1) != "::";
        self.declarator(key..range.end, is_type)
    }

    /// Whether the `::` at `index` begins a name, and follows no class or namespace.
    pub fn is_global_scope(&self, index: usize) -> bool {
        match self.before(index) {
            ">" => self.open_angle(index - 1).is_none_or(|open| !self.opens_arguments(open)),
            ")" => self.before(self.open(index - 1)) != "decltype",
            word => !self.is_word(index.wrapping_sub(1)) || LEAD_INS.contains(&word),
        }
    }

    /// The index after the template arguments at `index`, if there are any.
    pub fn skip_arguments(&self, index: usize) -> usize {
        match self.at(index) {
            "<" => self.skip(index),
            _ => index,
        }
    }

    /// The first token of the name or postfix expression that ends before `end`, such as
    /// `ns::kernel<T>`, `table[i]` or `(*pointer)`.
    pub fn expression_start(&self, end: usize) -> usize {
        let Some(last) = end.checked_sub(1) else {
            return end;
        };
        match self.at(last) {
            ">" => self.open_angle(last).map_or(end, |open| self.expression_start(open)),
            "]" => self.expression_start(self.open(last)),
            ")" => {
                let open = self.open(last);
                match self.before(open) {
                    "if" | "for" | "while" | "constexpr" | "__attribute__" => end,
                    "__launch_bounds__" => end,
                    _ => self.expression_start(open),
                }
            }
            word if self.is_word(last) && !LEAD_INS.contains(&word) => {
                let word = last - usize::from(self.before(last) == "template");
                match self.before(word) {
                    "::" | "." | "->" => self.expression_start(word - 1),
                    _ => word,
                }
            }
            _ => end,
        }
    }
}
