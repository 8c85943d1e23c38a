//! Finds where a wave's lanes pass data through memory, which needs them in lockstep.

use super::edits::Edits;
use super::tokens::Tokens;
use std::collections::BTreeSet;
use std::ops::Range;

/// Waits for the lanes that run together with this one.
pub(super) const STEP: &str = "::hip_cpu::step()";

/// A lane that has called one of these may hold a lock, on which the next lane would spin for ever.
const LOCKS: [&str; 2] = ["atomicCAS", "atomicExch"];

/// HIP 5 has no `__syncwarp`, so code for it orders a wave's shared memory with this.
const FENCE: &str = "__threadfence_block";

/// The block fences in a function's body, and the names before the subscripts of `volatile` arrays.
/// `shared` holds such arrays from outside the function.
pub(super) fn accesses(
    tokens: &Tokens,
    function: Range<usize>,
    body: usize,
    shared: &BTreeSet<&str>,
) -> Vec<usize> {
    let own = volatile_names(tokens, function.clone());
    let is_volatile = |name| own.contains(name) || shared.contains(name);
    (body..function.end)
        .take_while(|&at| !LOCKS.iter().any(|lock| tokens.at(at).starts_with(lock)))
        .filter(|&at| {
            tokens.at(at) == FENCE || (tokens.at(at + 1) == "[" && is_volatile(tokens.at(at)))
        })
        .collect()
}

/// The `volatile` variables that a `__shared__` declaration outside any function introduces.
pub(super) fn shared_names<'a>(
    tokens: &Tokens<'a>,
    in_function: impl Fn(usize) -> bool,
) -> BTreeSet<&'a str> {
    let markers = (0..tokens.len()).filter(|&at| tokens.at(at) == "__shared__" && !in_function(at));
    let declaration = |at| tokens.statement_start(at)..tokens.until(at..tokens.len(), &[";"]);
    markers.flat_map(|at| volatile_names(tokens, declaration(at))).collect()
}

/// The names that are declared with `volatile` in their type or in a cast that initialises them.
fn volatile_names<'a>(tokens: &Tokens<'a>, range: Range<usize>) -> BTreeSet<&'a str> {
    let mut names = BTreeSet::new();
    for word in range.clone().filter(|&at| tokens.at(at) == "volatile") {
        let start = tokens.statement_start(word);
        let end = tokens.until(word..range.end, &[";", ")"]);
        let (start, end) = match tokens.at(end) {
            ";" => (start, end),
            _ if tokens.at(start) == "auto" => (start, word),
            // A parameter, whose neighbours have types of their own.
            _ => {
                let is_type = |at| tokens.is_word(at) && !tokens.at(at).starts_with("__");
                let start = if is_type(word.wrapping_sub(1)) { word - 1 } else { word };
                (start, tokens.until(word..end, &[","]))
            }
        };
        for (position, item) in tokens.items(start..end).into_iter().enumerate() {
            let declarator = tokens.declarator(item, position > 0);
            if declarator.named {
                names.insert(tokens.at(declarator.at));
            }
        }
    }
    names
}

/// If the statement at `name` assigns to an element, makes every lane read before any writes.
///
/// `a[i] += b` becomes `(step(), a[i]) += b`, where C++17 evaluates the right side first.
pub(super) fn split_assignment(tokens: &Tokens, edits: &mut Edits, name: usize) {
    let mut end = name + 1;
    loop {
        end = match tokens.at(end) {
            "[" => tokens.skip(end),
            "." => end + 2,
            _ => break,
        };
    }
    if tokens.at(end) == "=" || matches!(tokens.at(end + 1), "=" | ">=") {
        edits.insert_before(name, format!("({STEP}, "));
        edits.insert_after(end - 1, ")");
    }
}
