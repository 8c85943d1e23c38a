//! Makes a wave join up again after every loop, as AMD's do.
//!
//! An NVIDIA wave does so by itself, but for loops that may be waiting for another thread. There the
//! first lanes run ahead, and HIP's shuffles and votes, which name no lanes, would see only those.
//! So would lanes that pass data through memory.
//! If a source's PTX shows that case, its preprocessed device code gets a guard round each statement
//! that leads to such a loop.

use super::{functions_after, ptx};
use crate::cpp::{Edits, Function, Tokens};
use std::ops::Range;

/// From `hip/detail/wave.h`.
const GUARD: &str = "Rejoin";

pub(super) fn guard(source: &[u8], lines: &ptx::Lines) -> Vec<u8> {
    let tokens = Tokens::new(source);
    let (files, edits) = (files(source), Edits::new(&tokens));
    let mut guards = Guards { tokens: &tokens, files, lines, edits };
    for Function { head, brace } in functions_after(&tokens, GUARD) {
        if tokens.find(head.clone(), "constexpr").is_none() {
            // Lanes that leave a kernel need not wait for the others.
            if tokens.find(head, "global").is_none() && guards.is_needed(brace..tokens.skip(brace))
            {
                guards.open(brace, "");
            }
            guards.visit(brace..tokens.skip(brace));
        }
    }
    guards.edits.apply(source)
}

/// The offset of each line marker, and its file.
fn files(source: &[u8]) -> Vec<(usize, String)> {
    let (mut files, mut offset) = (vec![(0, String::new())], 0);
    for line in source.split_inclusive(|&byte| byte == b'\n') {
        if line.starts_with(b"# ") {
            files.extend(ptx::file_key(&String::from_utf8_lossy(line)).map(|file| (offset, file)));
        }
        offset += line.len();
    }
    files
}

struct Guards<'a> {
    tokens: &'a Tokens<'a>,
    files: Vec<(usize, String)>,
    lines: &'a ptx::Lines,
    edits: Edits<'a>,
}

impl Guards<'_> {
    fn line(&self, token: usize) -> ptx::Line {
        let next = self.files.partition_point(|file| file.0 <= self.tokens.span(token).start);
        (self.files[next - 1].1.clone(), self.tokens.origin(token).line)
    }

    fn may_wait(&self, mut code: Range<usize>) -> bool {
        code.any(|at| self.lines.waits.contains(&self.line(at)))
    }

    /// A macro can put a barrier on the line of a loop. There its name has to show it.
    fn is_barrier(&self, token: usize) -> bool {
        let (line, name) = (self.line(token), self.tokens.at(token));
        let is_named = name == "sync" || name.starts_with("__syncthreads");
        self.lines.barriers.contains(&line) && (!self.lines.waits.contains(&line) || is_named)
    }

    /// Round a barrier, a guard could keep a lane that has returned from letting the others pass.
    fn is_needed(&self, mut code: Range<usize>) -> bool {
        self.may_wait(code.clone()) && !code.any(|at| self.is_barrier(at))
    }

    fn open(&mut self, after: usize, brace: &str) {
        self.edits
            .insert_after(after, format!(" {brace} ::hip_detail::{GUARD} __hip_guard_{after};"));
    }

    fn visit(&mut self, statement: Range<usize>) {
        let tokens = self.tokens;
        if !self.may_wait(statement.clone()) {
            return;
        }
        if tokens.at(statement.start) == "{" {
            let mut at = statement.start + 1;
            while at < statement.end - 1 {
                let end = tokens.statement(at).end;
                self.visit(at..end);
                at = end;
            }
            return;
        }
        let parts = tokens.statement(statement.start).parts;
        // Code goes after the token before, which keeps it ahead of a `#pragma unroll`.
        let is_guarded = !parts.is_empty() && self.is_needed(statement.clone());
        if is_guarded {
            self.open(statement.start - 1, "{");
        }
        parts.into_iter().for_each(|part| self.visit(part));
        if is_guarded {
            self.edits.insert_after(statement.end - 1, " }");
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::BTreeSet;

    /// The number of guards for a loop on line 2 of k.cpp, and a barrier on line 2 of `file`.
    fn guards(file: &str, before_loop: &str) -> usize {
        let source = format!(
            "struct Rejoin {{}};
# 2 \"other.h\"
__attribute__((device)) void f() {{ while (a) b(); }}
# 1 \"k.cpp\"
__attribute__((global)) void k() {{
{before_loop} while (c) d();
}}"
        );
        let line = |file: &str| BTreeSet::from([(file.to_owned(), 2)]);
        let lines = ptx::Lines { waits: line("kcpp"), barriers: line(file) };
        String::from_utf8(guard(source.as_bytes(), &lines)).unwrap().matches("__hip_guard").count()
    }

    #[test]
    fn a_loop_is_told_from_other_code_with_its_line_number() {
        assert_eq!(guards("otherh", ""), 1);
        assert_eq!(guards("kcpp", "__syncthreads();"), 1);
        assert_eq!(guards("kcpp", "if (e) { __syncthreads(); }"), 1);
    }
}
