//! Asks the dynamic loader which HIP runtime a binary gets.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;

use hip_build::{Kind, Platform, Toolkit};

use crate::problem::{Problem, Stops};
use crate::{child, symptom};

/// The HIP library that `program` loads, if any.
pub fn runtime_of(program: &Path, limit: Duration) -> Result<Option<PathBuf>, Problem> {
    let unchecked = |why: String| {
        let cause = format!("ldd cannot read {}: {why}", program.display());
        let cure = "name a dynamically linked program, and have ldd on PATH";
        Problem::new("unchecked", Stops::Run, cause, cure)
    };
    let mut ldd = Command::new("ldd");
    ldd.args(["-r", "--"]).arg(program).env("LC_ALL", "C");
    let outcome = child::run(&mut ldd, limit).map_err(|error| unchecked(error.to_string()))?;
    let printed = outcome.printed();
    // A library that was found is listed with its address.
    let (found, complaints): (Vec<_>, Vec<_>) =
        (printed.lines().map(str::trim)).partition(|line| line.contains(" (0x"));
    let runtime = found.into_iter().find_map(runtime_in);
    let what = match &runtime {
        Some(runtime) => format!("{} cannot load with {}", program.display(), runtime.display()),
        None => format!("{} cannot load", program.display()),
    };
    // Each missing library brings a long tail of undefined symbols.
    let first = &complaints[..complaints.len().min(5)];
    match symptom::recognise(&what, &first.join("\n")) {
        Some(problem) => Err(problem),
        None if outcome.succeeded() => Ok(runtime),
        None => Err(unchecked(printed)),
    }
}

/// The file in a line of `ldd`, if it is a HIP runtime.
fn runtime_in(line: &str) -> Option<PathBuf> {
    let (library, _address) = line.rsplit_once(" (0x")?;
    let file = Path::new(library.rsplit(" => ").next()?);
    let is_runtime = ["libamdhip64.", "libgalaxyhip."].iter().any(|name| is_named(file, name));
    is_runtime.then(|| file.canonicalize().ok())?
}

fn is_named(file: &Path, prefix: &str) -> bool {
    let name = file.file_name().unwrap_or_default();
    name.to_string_lossy().starts_with(prefix)
}

/// Objects if `runtime`, which `who` loads, is not the one in `toolkit`.
pub fn foreign_runtime(who: &str, runtime: &Path, toolkit: &Toolkit) -> Option<Problem> {
    if toolkit.platform() != Platform::Amd {
        return None;
    }
    let own = toolkit.library_dirs.first()?.join("libamdhip64.so");
    let own = own.canonicalize().ok()?;
    let is_other = |folder: &PathBuf| folder.canonicalize().ok().as_deref() != runtime.parent();
    if own == runtime || !toolkit.library_dirs.iter().all(is_other) {
        return None;
    }
    // ROCm's runtime does not see a DCU. Another release of the same toolkit may well work.
    let stops = if toolkit.kind == Kind::Dtk && !is_named(runtime, "libgalaxyhip.") {
        Stops::Run
    } else {
        Stops::Nothing
    };
    let (runtime, own) = (runtime.display(), own.display());
    Some(Problem::new(
        "other-toolkit",
        stops,
        format!("{who} loads {runtime}, and the toolkit's runtime is {own}"),
        "rebuild with this toolkit, and take other HIP runtimes out of LD_PRELOAD and \
         LD_LIBRARY_PATH",
    ))
}
