//! Shows device functions the `min` and `max` that `hip/detail/min_max.h` keeps for them.
//!
//! The compiler still chooses among those and the program's own.

use super::{Edits, Function, Tokens};

const DIRECTIVE: &str = "using namespace ::hip_detail::on_device;";

/// The namespace in `hip_detail` that stands in for the global one. It is the header's last, so code
/// after its name can use all of the header.
pub(crate) const QUALIFIED: &str = "qualified";

/// Makes `min` and `max` in one function find the device's overloads.
pub(crate) fn show_device_extremes(tokens: &Tokens, function: &Function, edits: &mut Edits) {
    let Function { head, brace } = function;
    let initialisers = tokens.until(head.clone(), &[":"]);
    let mut is_named_in_body = false;
    for name in initialisers..tokens.close(*brace) {
        let word @ ("min" | "max") = tokens.at(name) else { continue };
        is_named_in_body |= name > *brace;
        // A directive in the body reaches neither `::min` nor a constructor's initialisers.
        match tokens.before(name) {
            "::" if tokens.is_global_scope(name - 1) => {
                edits.replace(name, &format!("hip_detail::{QUALIFIED}::{word}"));
            }
            "::" | "." | "->" => {}
            _ if name > *brace || tokens.at(name + 1) != "(" => {}
            _ if tokens.enclosing(name) > initialisers => {
                edits.insert_before(name, format!("__extension__ ({{ {DIRECTIVE} "));
                edits.insert_after(tokens.close(name + 1), "; })");
            }
            _ => {}
        }
    }
    if is_named_in_body {
        edits.insert_after(*brace, format!(" {DIRECTIVE}"));
    }
}

/// Adds each global `min` and `max` of the program's own to the stand-in namespace.
pub(crate) fn follow_global_extremes(tokens: &Tokens, edits: &mut Edits) {
    let first = tokens.find(0..tokens.len(), QUALIFIED).unwrap_or(tokens.len());
    let mut start = 0;
    while start < tokens.len() {
        let end = tokens.until(start..tokens.len(), &[";", "{"]);
        let name = tokens.until(start..end, &["min", "max", "=", ":", ","]);
        let is_own_name = tokens.before(name) != "::" || tokens.at(start) == "using";
        start = tokens.skip(end);
        let word = tokens.at(name);
        if matches!(word, "min" | "max") && is_own_name && name > first {
            edits.insert_after(
                start - 1,
                format!(" namespace hip_detail::{QUALIFIED} {{ using ::{word}; }}"),
            );
        }
    }
}
