//! Compiles HIP source for the `cpu` platform with an ordinary C++ compiler.
//!
//! The source is preprocessed, HIP's own syntax is rewritten as standard C++, and the result is
//! compiled. So headers and macros are covered, and messages keep their files and lines.

mod edits;
mod headers;
mod lockstep;
mod progress;
mod rewrite;
mod syntax;
mod tokens;

pub use headers::HEADERS;

use crate::{Error, Result, run};
use std::ffi::OsStr;
use std::fs;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;
use std::process::Command;

const PREPROCESS: [&str; 6] = ["-E", "-D__HIPCC__", "-include", "hip/hip_runtime.h", "-x", "c++"];

const FLAGS: [&str; 6] = [
    "-std=c++17",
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

/// Compiles `source` to `object`, leaves the rewritten source beside it, and returns the warnings.
///
/// `compiler` is the C++ compiler with its flags and include folders, but no input and no output.
pub fn compile(compiler: &Command, source: &Path, object: &Path) -> Result<String> {
    let step = |flags: &[&str], input: &Path, output: &Path| {
        let mut command = Command::new(compiler.get_program());
        let own = compiler.get_args().filter(|flag| !is_old_standard(flag));
        command.args(FLAGS).args(own).args(flags);
        run(command.arg(input).arg("-o").arg(output)).map(|printed| printed.stderr)
    };
    let rewritten = object.with_extension("ii");
    let warnings = step(&PREPROCESS, source, &rewritten)?;
    let text = fs::read(&rewritten).map_err(Error::io(&rewritten))?;
    fs::write(&rewritten, rewrite::rewrite(&text)).map_err(Error::io(&rewritten))?;
    let mut flags = vec!["-c", "-x", "c++-cpp-output"];
    if is_from_clang(&text) {
        flags.push("-Qunused-arguments");
    }
    Ok(warnings + &step(&flags, &rewritten, object)?)
}

/// Changes whenever the rewriting may, so that objects from another revision count as stale.
pub(crate) fn revision() -> u64 {
    let sources = [
        include_str!("edits.rs"),
        include_str!("lockstep.rs"),
        include_str!("mod.rs"),
        include_str!("progress.rs"),
        include_str!("rewrite.rs"),
        include_str!("syntax.rs"),
        include_str!("tokens.rs"),
    ];
    BuildHasherDefault::<DefaultHasher>::default().hash_one(sources)
}

/// The headers need C++17, in which older source means the same.
fn is_old_standard(flag: &OsStr) -> bool {
    let flag = flag.to_string_lossy();
    flag.trim_start_matches('-').starts_with("std=")
        && (flag.ends_with("11") || flag.ends_with("14"))
}

/// Clang's line markers spell this pseudo-file with a space, and GCC's with a hyphen.
fn is_from_clang(preprocessed: &[u8]) -> bool {
    let mut opening = preprocessed.split(|&byte| byte == b'\n').take(16);
    opening.any(|line| line.starts_with(b"# 1 \"<command line>\""))
}
