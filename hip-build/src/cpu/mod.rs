//! Compiles HIP source for the `cpu` platform with an ordinary C++ compiler.
//!
//! The source is preprocessed, and HIP's own syntax is rewritten as standard C++. So headers and
//! macros are covered, and messages keep their files and lines. A first, unoptimised compilation
//! shows which statements can reach a wave operation. The second gives assembly, in which the thread
//! sanitizer's calls become those of hip-cpu's checks.

mod assembly;
mod headers;
mod outline;
mod preprocess;
mod progress;
mod rewrite;

pub use headers::{HEADERS, write_headers};

use crate::cpp::Tokens;
use crate::{Error, Result, run};
use assembly::Hooks;
use outline::Outline;
use preprocess::{Preprocessed, preprocess};
use std::ffi::OsStr;
use std::path::Path;
use std::process::Command;
use std::time::SystemTime;
use std::{env, fs};

/// Fortified forms of `memcpy` and its kin would pass the checks by.
const PREPROCESS: [&str; 7] =
    ["-E", "-U_FORTIFY_SOURCE", "-D__HIPCC__", "-include", "hip/hip_runtime.h", "-x", "c++"];

const FLAGS: [&str; 5] = [
    "-std=c++17",
    // Device code reads memory through any type that suits it.
    "-fno-strict-aliasing",
    // Device math sets no errno.
    "-fno-math-errno",
    // `#pragma unroll`.
    "-Wno-unknown-pragmas",
    // Notes on how over-aligned arguments are passed.
    "-Wno-psabi",
];

const GCC_HOOKS: [&str; 12] = [
    "-fsanitize=thread",
    "--param=tsan-distinguish-volatile=1",
    "--param=tsan-instrument-func-entry-exit=0",
    "-Wno-tsan",
    // A statement that only calls an inline function still gets its line.
    "-gstatement-frontiers",
    // These would make loads that the source does not, or merge those of different lines.
    "-fno-hoist-adjacent-loads",
    "-fno-tree-loop-im",
    "-fno-crossjumping",
    "-fno-tree-tail-merge",
    // GCC would expand these in place, with no hook.
    "-fno-builtin-memcpy",
    "-fno-builtin-memmove",
    "-fno-builtin-memset",
];

#[rustfmt::skip]
const CLANG_HOOKS: [&str; 7] = [
    "-fsanitize=thread",
    "-mllvm", "-tsan-distinguish-volatile=1",
    "-mllvm", "-tsan-instrument-func-entry-exit=0",
    "-mllvm", "-tsan-instrument-read-before-write=1",
];

/// Among a compiler's flags, it says that device code may call into other files.
pub(crate) const RELOCATABLE: &str = "-DHIP_CPU_RELOCATABLE";

const NO_HOOKS: &str = "this compiler cannot show hip-cpu the loads and stores of a kernel. That \
    takes GCC 11 or Clang 14 or later, on x86-64, with no other sanitizer. So races, exact bounds and \
    unwritten memory go unchecked, and a wave's lanes do not keep step at volatile accesses. \
    `Kernels::cpu_checks(false)` turns this warning off.\n";

/// Compiles `source` to `object`, leaves the rewritten source beside it, and returns the warnings.
///
/// `compiler` is the C++ compiler with its flags and include folders, but no input and no output.
/// The flag `-DHIP_CPU_CHECKS=0` leaves out the checks of each load and store.
pub fn compile(compiler: &Command, source: &Path, object: &Path) -> Result<String> {
    let [rewritten, listing] = ["ii", "s"].map(|extension| object.with_extension(extension));
    // `__TIME__` must be the same each time that the source is preprocessed.
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs().to_string();
    let date = env::var_os("SOURCE_DATE_EPOCH").unwrap_or(now.into());
    let step = |flags: &[&str], input: &Path, output: &Path| {
        let mut command = Command::new(compiler.get_program());
        let mut own = compiler.get_args().filter(|flag| !is_old_standard(flag)).peekable();
        // As in `ccache g++`, the first words may name the real compiler.
        command.args(std::iter::from_fn(|| {
            own.next_if(|it| !it.as_encoded_bytes().starts_with(b"-"))
        }));
        command.args(FLAGS).args(own).args(flags).env("SOURCE_DATE_EPOCH", &date);
        run(command.arg(input).arg("-o").arg(output)).map(|printed| printed.stderr)
    };
    let Preprocessed { text, mut warnings, assumed_width } = preprocess(|flag| {
        let warnings = step(&[&[flag][..], &PREPROCESS].concat(), source, &rewritten)?;
        Ok((fs::read(&rewritten).map_err(Error::io(&rewritten))?, warnings))
    })?;
    let tokens = Tokens::new(&text);
    let has = |name| tokens.find(0..tokens.len(), name).is_some();
    let (has_hooks, wants_checks) = (has("__hip_cpu_has_hooks"), has("__hip_cpu_wants_checks"));
    if wants_checks && !has_hooks {
        warnings += NO_HOOKS;
    }
    let (family_flags, hook_flags): (&[&str], &[&str]) = match is_from_clang(&text) {
        true => (&["-Qunused-arguments"], &CLANG_HOOKS),
        // Position-independent code would otherwise inline only `static` and `inline` functions.
        false => (&["-fno-semantic-interposition"], &GCC_HOOKS),
    };
    let to_assembly = |text: &[u8], flags: &[&str], instrumented: bool| {
        fs::write(&rewritten, text).map_err(Error::io(&rewritten))?;
        let hook_flags = if instrumented { hook_flags } else { &[] };
        let flags =
            [&["-S", "-fno-lto", "-x", "c++-cpp-output"], family_flags, hook_flags, flags].concat();
        let warnings = step(&flags, &rewritten, &listing)?;
        let assembly = fs::read(&listing).map_err(Error::io(&listing))?;
        Ok::<_, Error>((String::from_utf8_lossy(&assembly).into_owned(), warnings))
    };

    let mut edits = rewrite::rewrite(&tokens);
    let numbered = outline::number(&tokens, edits.clone()).apply(&text);
    let first = match to_assembly(&numbered, &["-O0", "-g1", "-w"], has_hooks) {
        Ok((assembly, _)) => assembly,
        Err(_) => {
            // The numbering has spoilt the lines in its messages.
            to_assembly(&edits.clone().apply(&text), &[], false)?;
            // Some system headers compile only where constants are propagated.
            to_assembly(&numbered, &["-Og", "-fno-inline", "-g1", "-w"], has_hooks)?.0
        }
    };
    let relocatable = compiler.get_args().any(|flag| flag == RELOCATABLE);
    let outline = Outline::new(&tokens, &first, relocatable);
    rewrite::show_extremes_at(&tokens, &outline.extremes, &mut edits);
    let uses_volatile = progress::record_progress(&tokens, &outline, &mut edits);

    // Without a wave operation, a source's choice of 32 over 64 is likely about something else.
    let assumed_width =
        assumed_width.filter(|&it| it == 64 || outline.reaches_wave(0..tokens.len()));
    let mut learn = |constant, value: u32| {
        if let Some(at) = tokens.find(0..tokens.len(), constant) {
            edits.insert_after(at + 2, format!("+ {value}"));
        }
    };
    learn("__hip_cpu_assumed_width", assumed_width.unwrap_or(0));
    learn("__hip_cpu_allocates", outline.allocates.into());

    let hooks = match has_hooks {
        true if wants_checks => Hooks::All,
        true if uses_volatile => Hooks::Volatile,
        _ => Hooks::None,
    };
    if hooks == Hooks::All {
        rewrite::expose_accesses(&tokens, &mut edits);
    }
    let (mut text, mut flags) = (edits.apply(&text), Vec::new());
    // A large local array must not reach past its stack's guard page.
    flags.extend(has("__hip_cpu_probes_stack").then_some("-fstack-clash-protection"));
    flags.extend((hooks == Hooks::All).then_some("-fsanitize=float-cast-overflow"));
    if hooks != Hooks::None {
        text.extend(b"\n__attribute__((used)) static auto __hip_hooks = ::hip_cpu::list_hooks;\n");
        let has_lines = compiler.get_args().any(|flag| flag == "-g");
        flags.extend((!has_lines).then_some("-g1"));
    }
    let (second, more_warnings) = to_assembly(&text, &flags, hooks != Hooks::None)?;
    let (mut private, instances) = (outline.private, assembly::variable_instances(&second));
    if !has("__hip_cpu_exports_variables") {
        private.extend(instances.iter().map(|(name, _)| name.to_string()));
    }
    let finished =
        assembly::finish(&second, hooks, &private, &instances, crate::util::hash(object));
    fs::write(&listing, finished).map_err(Error::io(&listing))?;
    step(&[&["-c", "-w", "-g0", "-x", "assembler"], family_flags].concat(), &listing, object)?;
    fs::remove_file(&listing).map_err(Error::io(&listing))?;
    Ok(warnings + &more_warnings)
}

/// Changes whenever the rewriting may, so that objects from another revision count as stale.
pub(crate) fn revision() -> u64 {
    let sources = [
        include_str!("assembly.rs"),
        include_str!("../cpp/edits.rs"),
        include_str!("../cpp/extremes.rs"),
        include_str!("mod.rs"),
        include_str!("outline.rs"),
        include_str!("preprocess.rs"),
        include_str!("progress.rs"),
        include_str!("rewrite/kernels.rs"),
        include_str!("rewrite/mod.rs"),
        include_str!("rewrite/variables.rs"),
        include_str!("../cpp/syntax.rs"),
        include_str!("../cpp/tokens.rs"),
    ];
    crate::util::hash(sources)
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
