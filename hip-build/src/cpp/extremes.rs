//! Shows device functions the `min` and `max` of `hip/detail/min_max.h`.

use super::{Edits, Function, Tokens};

const NAMESPACE: &str = "::hip_detail::on_device";

/// The compiler still chooses among these overloads and the program's own.
pub(crate) fn show_device_extremes(tokens: &Tokens, function: &Function, edits: &mut Edits) {
    let Function { head, brace } = function;
    let initialisers = tokens.until(head.clone(), &[":"]);
    let mut is_named_in_body = false;
    for name in initialisers..tokens.close(*brace) {
        let word @ ("min" | "max") = tokens.at(name) else { continue };
        is_named_in_body |= name > *brace;
        if tokens.at(name + 1) != "(" {
            continue;
        }
        // A directive in the body reaches neither `::min` nor a constructor's initialisers.
        let opening = match tokens.before(name) {
            "::" if tokens.is_global_scope(name - 1) => {
                edits.remove(name - 1..name);
                edits.insert_after(name, ")");
                format!("using ::{word}; using {NAMESPACE}::{word}; (")
            }
            "::" | "." | "->" => continue,
            _ if (initialisers..*brace).contains(&tokens.enclosing(name)) => {
                format!("using namespace {NAMESPACE}; ")
            }
            _ => continue,
        };
        edits.insert_after(name - 1, format!(" __extension__ ({{ {opening}"));
        edits.insert_after(tokens.close(name + 1), "; })");
    }
    if is_named_in_body {
        edits.insert_after(*brace, format!(" using namespace {NAMESPACE};"));
    }
}
