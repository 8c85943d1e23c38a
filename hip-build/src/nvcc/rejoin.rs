//! Makes a wave join up again after every loop, as AMD's do.
//!
//! An NVIDIA wave does so by itself, but for loops that may be waiting for another thread. There the
//! first lanes run ahead, and HIP's shuffles and votes, which name no lanes, would see only those.
//! So would lanes that pass data through memory.
//! If a source's PTX shows that case, its preprocessed device code gets a guard round each statement
//! that leads to such a loop.

use super::functions_after;
use crate::cpp::{Edits, Function, Tokens};
use std::collections::{BTreeSet, HashMap};
use std::ffi::OsString;
use std::ops::Range;
use std::os::unix::ffi::OsStringExt;
use std::path::PathBuf;

/// From `hip/detail/wave.h`.
const GUARD: &str = "Rejoin";

pub(super) fn guard(source: &[u8], lines: &hip_ptx::Lines) -> Vec<u8> {
    let tokens = Tokens::new(source);
    let mut numbers = FileNumbers::default();
    let [waits, barriers] = [&lines.waits, &lines.barriers].map(|lines| {
        lines.iter().map(|&(file, line)| (numbers.of(file.as_bytes()), line)).collect()
    });
    let (files, edits) = (files(source, &mut numbers), Edits::new(&tokens));
    let mut guards = Guards { tokens: &tokens, files, waits, barriers, edits };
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
fn files<'a>(source: &'a [u8], numbers: &mut FileNumbers<'a>) -> Vec<(usize, usize)> {
    let (mut files, mut offset) = (vec![(0, usize::MAX)], 0);
    for line in source.split_inclusive(|&byte| byte == b'\n') {
        if line.starts_with(b"# ") {
            let quote = line.iter().position(|&byte| byte == b'"');
            files.extend(quote.map(|at| (offset, numbers.of(&line[at..]))));
        }
        offset += line.len();
    }
    files
}

/// Gives each file one number. PTX and the preprocessor spell its path in different ways.
#[derive(Default)]
struct FileNumbers<'a> {
    by_spelling: HashMap<&'a [u8], usize>,
    by_path: HashMap<PathBuf, usize>,
}

impl<'a> FileNumbers<'a> {
    fn of(&mut self, literal: &'a [u8]) -> usize {
        *self.by_spelling.entry(literal).or_insert_with(|| {
            let (path, next) = (unquote(literal), self.by_path.len());
            // A `#line` may name a file that does not exist.
            let full = path.canonicalize().or_else(|_| std::path::absolute(&path));
            *self.by_path.entry(full.unwrap_or(path)).or_insert(next)
        })
    }
}

/// The C string at the start of `text`.
fn unquote(text: &[u8]) -> PathBuf {
    let (mut rest, mut bytes) = (&text[1..], Vec::new());
    loop {
        let (byte, length) = match *rest {
            [] | [b'"', ..] => return OsString::from_vec(bytes).into(),
            [b'\\', a @ b'0'..=b'3', b, c, ..] => ((a & 7) << 6 | (b & 7) << 3 | c & 7, 4),
            [b'\\', byte, ..] => (byte, 2),
            [byte, ..] => (byte, 1),
        };
        bytes.push(byte);
        rest = &rest[length..];
    }
}

/// A file's number, and a line in it.
type Line = (usize, usize);

struct Guards<'a> {
    tokens: &'a Tokens<'a>,
    files: Vec<(usize, usize)>,
    waits: BTreeSet<Line>,
    barriers: BTreeSet<Line>,
    edits: Edits<'a>,
}

impl Guards<'_> {
    fn line(&self, token: usize) -> Line {
        let next = self.files.partition_point(|file| file.0 <= self.tokens.span(token).start);
        (self.files[next - 1].1, self.tokens.origin(token).line)
    }

    fn may_wait(&self, mut code: Range<usize>) -> bool {
        code.any(|at| self.waits.contains(&self.line(at)))
    }

    /// A macro can put a barrier on the line of a loop. There its name has to show it.
    fn is_barrier(&self, token: usize) -> bool {
        let (line, name) = (self.line(token), self.tokens.at(token));
        let is_named = name == "sync" || name.starts_with("__syncthreads");
        self.barriers.contains(&line) && (!self.waits.contains(&line) || is_named)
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

    const OWN: &str = r"\303\2511.cpp";

    /// The number of guards for a loop on line 2 of é1.cpp, and a barrier on line 2 of `file`.
    fn guards(file: &str, before_loop: &str) -> usize {
        let source = format!(
            "struct Rejoin {{}};
# 2 \"other.h\"
__attribute__((device)) void f() {{ while (a) b(); }}
# 1 \"./é1.cpp\"
__attribute__((global)) void k() {{
{before_loop} while (c) d();
}}"
        );
        let here = std::env::current_dir().unwrap();
        let [own, other] = [OWN, file].map(|name| format!("\"{}/{name}\"", here.display()));
        let lines = hip_ptx::Lines { waits: [(&*own, 2)].into(), barriers: [(&*other, 2)].into() };
        String::from_utf8(guard(source.as_bytes(), &lines)).unwrap().matches("__hip_guard").count()
    }

    #[test]
    fn files_with_like_names_are_told_apart() {
        let names = [r#""a/é1.h" 1 3"#, r#""./a/\303\2511.h""#, r#""a/é2.h""#, r#""b/é1.h""#];
        let mut numbers = FileNumbers::default();
        assert_eq!(names.map(|name| numbers.of(name.as_bytes())), [0, 0, 1, 2]);
    }

    #[test]
    fn a_loop_is_told_from_other_code_with_its_line_number() {
        assert_eq!(guards("other.h", ""), 1);
        assert_eq!(guards(OWN, "__syncthreads();"), 1);
        assert_eq!(guards(OWN, "if (e) { __syncthreads(); }"), 1);
    }
}
