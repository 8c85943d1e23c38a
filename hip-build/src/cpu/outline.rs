//! Learns from the compiler which parts of a source can reach a wave operation.
//!
//! The source is compiled without optimisation, and with each token's index as its line number. So
//! the assembly lists every call, after overloading, templates and typedefs, with the token that
//! made it.

use super::assembly::Line;
use crate::cpp::{CHOICES, Edits, Tokens};
use std::collections::{BTreeSet, HashMap, HashSet};
use std::ops::Range;

const FILE: &str = "hip-tokens";

/// How the mangled name of `hip_cpu::exchange` begins. Every wave operation calls it.
const EXCHANGE: &str = "_ZN7hip_cpu8exchange";

/// What a call through a pointer is taken to call.
const UNKNOWN: &str = "*";

pub(super) struct Outline {
    /// The tokens that begin a call which can reach a wave operation or volatile memory.
    waves: BTreeSet<usize>,
    volatiles: BTreeSet<usize>,
    /// The tokens that begin a call in a function which device code reaches.
    device_calls: BTreeSet<usize>,
    /// Those of them whose call is of the host's `min` or `max`.
    pub extremes: BTreeSet<usize>,
    /// Whether device code can reach `malloc` or `new`.
    pub allocates: bool,
    /// The symbols of the device functions that other files must not see.
    pub private: HashSet<String>,
}

/// Numbers each token that can begin a statement, a conditional operand or a line.
pub(super) fn number<'a>(tokens: &Tokens, mut edits: Edits<'a>) -> Edits<'a> {
    for at in (0..tokens.len()).filter(|&at| !tokens.origin(at).is_system) {
        let follows_end = matches!(tokens.before(at), ";" | "{" | "}" | ")" | ":" | "else" | "do");
        let follows_choice = CHOICES.contains(&tokens.before(at));
        if follows_end || follows_choice || tokens.origin(at).starts_line {
            edits.renumber(at, FILE);
        }
        // An inlined function's calls would lose the token of its own.
        if matches!(tokens.at(at), "always_inline" | "__always_inline__") {
            edits.replace(at, "unused");
        }
    }
    edits
}

/// For each function, who calls it, and from which token.
type Callers<'a> = HashMap<&'a str, Vec<(&'a str, Option<usize>)>>;

impl Outline {
    pub fn new(tokens: &Tokens, assembly: &str, relocatable: bool) -> Self {
        let (callers, definitions) = read(assembly);
        let called = |test: &dyn Fn(&str) -> bool| {
            callers.keys().copied().filter(|name| test(name)).collect::<Vec<_>>()
        };
        let is_volatile = |name: &str| name.starts_with("__tsan_") && name.contains("volatile");
        let is_foreign = |name: &str| {
            let is_standard = ["_ZS", "_ZNS", "_ZNKS"].iter().any(|it| name.starts_with(it));
            relocatable
                && !definitions.contains_key(name)
                && !is_standard
                && !name.starts_with("__")
        };
        let mut seeds = called(&|it| it.starts_with(EXCHANGE) || is_volatile(it) || is_foreign(it));
        if !seeds.is_empty() {
            seeds.push(UNKNOWN);
        }
        let on_device = device_code(tokens, &callers, relocatable);
        let device_calls = |test: &dyn Fn(&str) -> bool| {
            let calls = called(test).into_iter().flat_map(|it| &callers[it]);
            calls.filter(|(caller, _)| on_device.contains(caller))
        };
        Self {
            device_calls: device_calls(&|_| true).filter_map(|it| it.1).collect(),
            extremes: device_calls(&is_host_extreme).filter_map(|it| it.1).collect(),
            // A function for both sides may be reached through a pointer.
            allocates: device_code(tokens, &callers, true).into_iter().any(is_allocator),
            waves: calls_that_reach(&callers, seeds),
            volatiles: calls_that_reach(&callers, called(&is_volatile)),
            private: if relocatable { HashSet::new() } else { private(tokens, &definitions) },
        }
    }

    pub fn reaches_wave(&self, tokens: Range<usize>) -> bool {
        !tokens.is_empty() && self.waves.range(tokens).next().is_some()
    }

    pub fn reaches_several_waves(&self, tokens: Range<usize>) -> bool {
        self.waves.range(tokens).nth(1).is_some()
    }

    pub fn calls_on_device(&self, tokens: Range<usize>) -> bool {
        self.device_calls.range(tokens).next().is_some()
    }

    pub fn reaches_volatile(&self, tokens: Range<usize>) -> bool {
        !tokens.is_empty() && self.volatiles.range(tokens).next().is_some()
    }
}

fn is_allocator(symbol: &str) -> bool {
    matches!(symbol, "malloc" | "_Znwm" | "_Znam" | "_ZnwmSt11align_val_t" | "_ZnamSt11align_val_t")
}

fn is_host_extreme(symbol: &str) -> bool {
    ["_Z3minI", "_Z3maxI", "_ZSt3minI", "_ZSt3maxI"].iter().any(|start| symbol.starts_with(start))
}

/// The kernels and device functions that make calls, and all that those can reach by name. One that
/// is for the host too counts only if it is reached, or with `both_sides`.
fn device_code<'a>(tokens: &Tokens, callers: &Callers<'a>, both_sides: bool) -> HashSet<&'a str> {
    let mut is_inside = vec![false; tokens.len() + 1];
    for (brace, head) in tokens.device_functions() {
        let is_marked = tokens.is_marked_for_device(head.clone());
        if (both_sides && is_marked) || tokens.is_for_device_only(head.clone()) {
            is_inside[head.start..tokens.close(brace)].fill(true);
        }
    }
    let (mut callees, mut left) = (HashMap::<_, Vec<_>>::new(), Vec::new());
    for (&callee, calls) in callers {
        for &(caller, token) in calls {
            callees.entry(caller).or_default().push(callee);
            if token.is_some_and(|at| is_inside.get(at) == Some(&true)) {
                left.push(caller);
            }
        }
    }
    let mut reached = HashSet::new();
    while let Some(function) = left.pop() {
        reached.insert(function);
        left.extend(callees.remove(function).unwrap_or_default());
    }
    reached
}

/// How a function is defined.
#[derive(Default)]
struct Definition<'a> {
    first_token: Option<usize>,
    /// Inline functions and templates are, so every file that calls one has its own copy.
    is_weak: bool,
    /// Its aliases, and its section's group.
    other_names: Vec<&'a str>,
}

fn read(assembly: &str) -> (Callers<'_>, HashMap<&str, Definition<'_>>) {
    let (mut callers, mut definitions) = (Callers::new(), HashMap::<_, Definition>::new());
    let (mut files, mut function, mut token, mut is_new) = (Vec::new(), "", None, false);
    let (mut weak, mut group) = ("", None);
    for line in assembly.lines() {
        match Line::parse(line) {
            Line::File { number, name } if name.ends_with(FILE) => files.push(number),
            Line::Binding { name, is_weak: true } => weak = name,
            Line::Label(name) => {
                (function, is_new) = (name, true);
                let (is_weak, other_names) = (name == weak, Vec::from_iter(group));
                definitions.insert(name, Definition { first_token: None, is_weak, other_names });
            }
            Line::Location { file, line } => {
                token = files.contains(&file).then_some(line as usize);
                if std::mem::take(&mut is_new) {
                    definitions.entry(function).or_default().first_token = token;
                }
            }
            Line::Alias { name, target } => {
                callers.entry(target).or_default().push((name, None));
                definitions.entry(target).or_default().other_names.push(name);
            }
            // hip-cpu's own pointers lead to no kernel code.
            Line::Call { target: None, .. } if function.starts_with("_ZN7hip_cpu") => {}
            Line::Call { target, .. } => {
                callers.entry(target.unwrap_or(UNKNOWN)).or_default().push((function, token));
            }
            Line::Section { group: own, .. } => (is_new, group) = (false, own),
            _ => {}
        }
    }
    (callers, definitions)
}

fn calls_that_reach<'a>(callers: &Callers<'a>, mut left: Vec<&'a str>) -> BTreeSet<usize> {
    let (mut seen, mut tokens) = (HashSet::new(), BTreeSet::new());
    while let Some(function) = left.pop() {
        for &(caller, token) in callers.get(function).into_iter().flatten() {
            tokens.extend(token);
            if seen.insert(caller) {
                left.push(caller);
            }
        }
    }
    tokens
}

/// Without relocatable code, each file's device functions are its own. Only host code in another
/// file may need one, and then only if it is neither inline nor a template.
fn private(tokens: &Tokens, definitions: &HashMap<&str, Definition>) -> HashSet<String> {
    let mut starting_at: Vec<_> =
        definitions.iter().filter_map(|(name, it)| Some((it.first_token?, *name, it))).collect();
    starting_at.sort_unstable_by_key(|it| it.0);
    let mut private = HashSet::new();
    for function in tokens.functions("__device__") {
        let is_for_host = tokens.find(function.head.clone(), "__host__").is_some();
        let first = starting_at.partition_point(|it| it.0 < function.head.start);
        let end = tokens.close(function.brace);
        let inside = starting_at[first..].iter().take_while(|it| it.0 <= end);
        for (_, name, definition) in inside.filter(|it| it.2.is_weak || !is_for_host) {
            private.extend(definition.other_names.iter().chain([name]).map(|&it| it.to_owned()));
        }
    }
    private
}
