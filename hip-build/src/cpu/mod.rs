//! Compiles HIP source for the `cpu` platform with an ordinary C++ compiler.
//!
//! The source is preprocessed, HIP's own syntax is rewritten as standard C++, and the result is
//! compiled. So headers and macros are covered, and messages keep their files and lines.

mod edits;
mod headers;
mod rewrite;
mod syntax;
mod tokens;

pub use headers::HEADERS;

use std::path::Path;
use std::process::{Command, Output};
use std::{fs, io};

const FLAGS: [&str; 5] = [
    // Device code reads memory through any type that suits it.
    "-fno-strict-aliasing",
    // Device math sets no errno.
    "-fno-math-errno",
    // A large local array must not reach past its stack's guard page.
    "-fstack-clash-protection",
    // `#pragma unroll`.
    "-Wno-unknown-pragmas",
    // Notes on how over-aligned arguments are passed.
    "-Wno-psabi",
];

/// Compiles `source` to `object`, and leaves the rewritten source beside the object.
///
/// `compiler` gives the C++ compiler with its flags and include folders, but with no input and no
/// output. The result has the status of the last step that ran, and the messages of all.
pub fn compile(compiler: impl Fn() -> Command, source: &Path, object: &Path) -> io::Result<Output> {
    let run = |step: &[&str], input: &Path, output: &Path| {
        let mut command = compiler();
        command
            .args(FLAGS)
            .args(step)
            .arg(input)
            .arg("-o")
            .arg(output);
        command.output()
    };
    let rewritten = object.with_extension("ii");
    let preprocess = [
        "-E",
        "-D__HIPCC__",
        "-include",
        "hip/hip_runtime.h",
        "-x",
        "c++",
    ];
    let preprocessed = run(&preprocess, source, &rewritten)?;
    if !preprocessed.status.success() {
        return Ok(preprocessed);
    }
    let text = fs::read(&rewritten)?;
    fs::write(&rewritten, rewrite::rewrite(&text))?;
    let mut step = vec!["-c", "-x", "c++-cpp-output"];
    if is_from_clang(&text) {
        step.push("-Qunused-arguments");
    }
    let mut compiled = run(&step, &rewritten, object)?;
    compiled.stderr.splice(..0, preprocessed.stderr);
    Ok(compiled)
}

/// Clang's line markers spell this pseudo-file with a space, and GCC's with a hyphen.
fn is_from_clang(preprocessed: &[u8]) -> bool {
    let mut opening = preprocessed.split(|&byte| byte == b'\n').take(16);
    opening.any(|line| line.starts_with(b"# 1 \"<command line>\""))
}
