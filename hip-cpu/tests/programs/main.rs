//! Runs the cases of the HIP C++ programs in this folder, each in a process of its own, because
//! settings are read once and a fault lasts.

mod cases;

use libtest_mimic::{Arguments, Failed, Trial};
use std::env;
use std::ffi::CString;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Output};
use std::sync::{Arc, OnceLock};

const CHILD: &str = "--run-case";

/// A `CASE` of a program, the settings to run it with, and what it must print.
#[derive(Clone, Copy)]
struct Case {
    name: &'static str,
    /// Such as `WAVE=32 SEED=1`.
    settings: &'static str,
    /// All of stderr. `*` stands for any text within a line.
    stderr: &'static str,
    stdout: &'static str,
    signal: Option<i32>,
}

fn main() -> ExitCode {
    if let [_, flag, library, case] = &env::args().collect::<Vec<_>>()[..] {
        if flag == CHILD {
            return run_here(library, case);
        }
    }
    let scratch = tempfile::tempdir().unwrap();
    let mut trials = Vec::new();
    for (program, cases) in cases::PROGRAMS {
        let library = Arc::new(OnceLock::new());
        for &case in *cases {
            let (library, folder) = (library.clone(), scratch.path().to_owned());
            let name = format!("{program}::{} {}", case.name, case.settings);
            trials.push(Trial::test(name.trim_end(), move || {
                let library = library.get_or_init(|| build(program, &folder));
                judge(case, run_child(library.as_ref()?, case)?)
            }));
        }
    }
    libtest_mimic::run(&Arguments::from_args(), trials).exit_code()
}

fn build(program: &str, scratch: &Path) -> hip_build::Result<PathBuf> {
    let include = scratch.join(program);
    hip_build::cpu::write_headers(&include)?;
    let compiler = || Command::new(env::var_os("CXX").unwrap_or("c++".into()));
    let mut compile = compiler();
    compile.args("-std=c++17 -O2 -fPIC -Wall -Wextra -Werror -D__HIP_PLATFORM_CPU__".split(' '));
    compile.arg(format!("-DHIP_CPU_CHECKS={}", u8::from(!["faults", "files"].contains(&program))));
    compile.arg("-I").arg(&include);
    let (mut link, library) = (compiler(), include.with_extension("so"));
    for extension in ["cpp", "second.cpp"] {
        let source = Path::new("tests/programs").join(program).with_extension(extension);
        let object = include.with_extension(format!("{extension}.o"));
        if source.exists() {
            hip_build::cpu::compile(&compile, &source, &object)?;
            link.arg(object);
        }
    }
    hip_build::run(link.args(["-shared", "-o"]).arg(&library))?;
    Ok(library)
}

fn run_child(library: &Path, case: Case) -> std::io::Result<Output> {
    let mut child = Command::new(env::current_exe()?);
    for (name, _) in env::vars().filter(|(name, _)| name.starts_with("HIP_CPU_")) {
        child.env_remove(name);
    }
    for (name, value) in case.settings.split(' ').filter_map(|it| it.split_once('=')) {
        child.env(format!("HIP_CPU_{name}"), value);
    }
    child.arg(CHILD).arg(library).arg(case.name).output()
}

fn run_here(library: &str, case: &str) -> ExitCode {
    extern crate hip_cpu as _;
    let [library, case] = [library, &format!("case_{case}")].map(|it| CString::new(it).unwrap());
    // SAFETY: the library is one of these programs, where each `CASE` is such a function.
    unsafe {
        let library = libc::dlopen(library.as_ptr(), libc::RTLD_NOW);
        assert!(!library.is_null(), "{:?}", std::ffi::CStr::from_ptr(libc::dlerror()));
        let case: Option<extern "C" fn()> =
            std::mem::transmute(libc::dlsym(library, case.as_ptr()));
        case.expect("no such case")();
    }
    ExitCode::SUCCESS
}

fn judge(case: Case, output: Output) -> Result<(), Failed> {
    use std::os::unix::process::ExitStatusExt;
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|it| String::from_utf8_lossy(it));
    let ended_well = match case.signal {
        None => output.status.success(),
        signal => output.status.signal() == signal,
    };
    if ended_well && stdout == case.stdout && matches(case.stderr, stderr.trim_end()) {
        return Ok(());
    }
    Err(format!("{}\n{stdout}{stderr}expected:\n{}{}", output.status, case.stdout, case.stderr)
        .into())
}

fn matches(pattern: &str, text: &str) -> bool {
    let Some((before, after)) = pattern.split_once('*') else {
        return pattern == text;
    };
    text.strip_prefix(before).is_some_and(|rest| {
        let line = rest.find('\n').unwrap_or(rest.len());
        (0..=line).filter_map(|at| rest.get(at..)).any(|rest| matches(after, rest))
    })
}
