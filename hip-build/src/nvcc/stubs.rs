//! Keeps the names of device functions within their file, as hipcc does.
//!
//! In host code, nvcc gives each `__device__` function a stub that exits. Two files with the same
//! function would not link. Nothing calls a stub, so one that is `inline` leaves no symbol.

use crate::cpp::{Edits, Tokens};

/// Edits the host code that nvcc generated. `None` if no stub in it would export a symbol.
pub(super) fn make_inline(source: &[u8]) -> Option<Vec<u8>> {
    let tokens = Tokens::new(source);
    let (mut edits, mut is_changed) = (Edits::new(&tokens), false);
    let mut start = 0;
    while start < tokens.len() {
        let end = (start..tokens.len()).find(|&at| matches!(tokens.at(at), "{" | "}" | ";"))?;
        let is_stub = tokens.at(end) == "{" && tokens.find(end..end + 5, "___").is_some();
        if let Some(at) = is_stub.then(|| place_for_inline(&tokens, start, end)).flatten() {
            edits.insert_before(at, "inline ");
            is_changed = true;
        }
        let is_named_namespace =
            tokens.find(start..end, "namespace").is_some_and(|at| at + 1 < end);
        let is_linkage_block = tokens.at(start) == "extern" && start + 2 == end;
        start = if is_named_namespace || is_linkage_block { end + 1 } else { tokens.skip(end) };
    }
    is_changed.then(|| edits.apply(source))
}

/// `None` unless the tokens from `at` to `brace` begin a function that has a strong symbol.
fn place_for_inline(tokens: &Tokens, mut at: usize, brace: usize) -> Option<usize> {
    loop {
        at += match [tokens.at(at), tokens.at(at + 1), tokens.at(at + 2)] {
            ["template", "<", ">"] => 3,
            ["template", ..] => return None,
            ["extern", "\"C\"" | "\"C++\"", _] => 2,
            ["[", "[", _] => tokens.skip(at) - at,
            _ => break,
        };
    }
    let has = |word| tokens.find(at..brace, word).is_some();
    let is_local = ["static", "inline", "__inline", "__inline__", "constexpr"].into_iter().any(has);
    (tokens.is_word(at) && !is_local).then_some(at)
}

#[cfg(test)]
mod tests {
    use crate::cpp::Tokens;

    /// `@` is a stub's body.
    fn edit(source: &str) -> Option<String> {
        let body = "{ int volatile ___ = 1 ; }";
        let edited = super::make_inline(source.replace('@', body).as_bytes())?;
        let tokens = Tokens::new(&edited);
        let words: Vec<_> = (0..tokens.len()).map(|at| tokens.at(at)).collect();
        Some(words.join(" ").replace(body, "@"))
    }

    #[test]
    fn only_stubs_with_strong_symbols_become_inline() {
        for expected in [
            "int host ( ) { } inline int f ( ) @",
            "namespace n { inline S :: S ( ) : x ( 1 ) @ }",
            "extern \"C\" { inline int f ( ) @ } extern \"C\" inline int g ( ) @",
            "template < > inline int f < int > ( ) @",
        ] {
            assert_eq!(edit(&expected.replace("inline ", "")).as_deref(), Some(expected));
        }
        let weak = "static int f() @ struct S { int g() @ }; template <class T> T h() @";
        assert_eq!(edit(&format!("{weak} namespace {{ int i() @ }}")), None);
    }
}
