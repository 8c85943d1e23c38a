//! Compiles with nvcc, and makes up for three ways in which it differs from hipcc.
//!
//! nvcc keeps the files between its steps. Where one needs a change, the steps after it run again.

mod rejoin;
mod stubs;

use crate::cpp::{
    Edits, Function, QUALIFIED, Tokens, follow_global_extremes, show_device_extremes,
};
use crate::{Error, Result, run};
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

/// Compiles `source` to `object`, and returns the warnings.
pub(crate) fn compile(nvcc: &mut Command, source: &Path, object: &Path) -> Result<String> {
    let kept = object.with_extension("steps");
    _ = fs::remove_dir_all(&kept);
    fs::create_dir_all(&kept).map_err(Error::io(&kept))?;
    nvcc.args(["--keep", "--keep-dir"]).arg(&kept).arg("-c").arg(source).arg("-o").arg(object);
    let warnings = run(nvcc)?.stderr;
    let targets = listings(&kept)?;
    let has_splits = targets.iter().any(|(_, ptx)| hip_ptx::lines_to_guard(ptx).is_some());
    if has_splits {
        run(nvcc.arg("-lineinfo"))?;
        for (path, ptx) in listings(&kept)? {
            if let Some(lines) = hip_ptx::lines_to_guard(&ptx) {
                write(&path, &rejoin::guard(&read(&path)?, &lines))?;
            }
        }
    }
    let mixed: Vec<_> = targets.iter().filter(|(_, ptx)| ptx.contains(MIXED_EXTREME)).collect();
    for (path, _) in &mixed {
        write(path, &with_device_extremes(&read(path)?))?;
    }
    if has_splits || !mixed.is_empty() {
        run_again(nvcc, |step| !step.contains(" -E -x c++ "))?;
    }
    // Relocatable code shares its device functions between files, as host code does.
    if !nvcc.get_args().any(|argument| argument == RELOCATABLE) {
        for path in files(&kept, ".cudafe1.cpp")? {
            if let Some(host_code) = stubs::make_inline(&read(&path)?) {
                write(&path, &host_code)?;
                run_again(nvcc, |step| step.contains(" -c -x c++ "))?;
            }
        }
    }
    fs::remove_dir_all(&kept).map_err(Error::io(&kept))?;
    Ok(warnings)
}

pub(crate) const RELOCATABLE: &str = "-rdc=true";

/// What `hip/detail/min_max.h` leaves in the PTX where device code has the host's `min` or `max`.
const MIXED_EXTREME: &str = "// min or max of two types";

fn with_device_extremes(source: &[u8]) -> Vec<u8> {
    let tokens = Tokens::new(source);
    let mut edits = Edits::new(&tokens);
    follow_global_extremes(&tokens, &mut edits);
    for function in functions_after(&tokens, QUALIFIED) {
        // A lambda without `__device__` is host code, or lies in a function that is edited here.
        if tokens.at(function.head.start) != "["
            || tokens.find(function.head.clone(), "device").is_some()
        {
            show_device_extremes(&tokens, &function, &mut edits);
        }
    }
    edits.apply(source)
}

/// The functions and lambdas that may run on the device, and can use `name` from HIP's header.
fn functions_after(tokens: &Tokens, name: &str) -> Vec<Function> {
    let first = tokens.find(0..tokens.len(), name).map_or(tokens.len(), |at| tokens.skip(at + 1));
    let all = [
        tokens.functions("global"),
        tokens.functions("device"),
        tokens.constexpr_functions(),
        tokens.lambdas(),
    ];
    let mut functions: Vec<_> = all.into_iter().flatten().collect();
    functions.retain(|Function { head, brace }| {
        let is_marked =
            head.clone().any(|at| matches!(tokens.at(at), "__attribute__" | "constexpr"));
        (is_marked || tokens.at(head.start) == "[")
            && *brace > first
            && !tokens.origin(*brace).is_system
            && tokens.is_body(*brace)
    });
    functions.sort_by_key(|it| it.brace);
    functions.dedup_by_key(|it| it.brace);
    functions
}

/// For each target, the path of its preprocessed source, and its PTX.
fn listings(kept: &Path) -> Result<Vec<(PathBuf, String)>> {
    let listing = |path: PathBuf| {
        Ok((path.with_extension("cpp1.ii"), String::from_utf8_lossy(&read(&path)?).into_owned()))
    };
    files(kept, ".ptx")?.into_iter().map(listing).collect()
}

/// Runs the chosen steps of what `--dryrun` prints: variables, and then commands for a shell.
fn run_again(nvcc: &mut Command, is_chosen: impl Fn(&str) -> bool) -> Result<()> {
    if !nvcc.get_args().any(|argument| argument == "--dryrun") {
        nvcc.arg("--dryrun");
    }
    let (steps, mut variables) = (run(nvcc)?.stderr, Vec::new());
    for step in steps.lines().filter_map(|line| line.strip_prefix("#$ ")) {
        match step.split_once('=').filter(|(name, _)| !name.contains(' ')) {
            Some(variable) => variables.push(variable),
            None if step.starts_with("--") || step.starts_with("rm ") || !is_chosen(step) => {}
            None => _ = run(Command::new("sh").args(["-c", step]).envs(variables.clone()))?,
        }
    }
    Ok(())
}

fn files(folder: &Path, ending: &str) -> Result<Vec<PathBuf>> {
    let paths = folder.read_dir().and_then(|entries| entries.map(|it| Ok(it?.path())).collect());
    let mut paths: Vec<PathBuf> = paths.map_err(Error::io(folder))?;
    paths.retain(|path| path.to_string_lossy().ends_with(ending));
    Ok(paths)
}

fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).map_err(Error::io(path))
}

fn write(path: &Path, text: &[u8]) -> Result<()> {
    fs::write(path, text).map_err(Error::io(path))
}
