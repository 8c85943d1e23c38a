//! Finds DTK or ROCm.

use std::path::{Path, PathBuf};
use std::process::Command;

use super::candidate::{Candidate, defined_number, multiarch_folder};
use super::environment::{Environment, resolve};
use super::{Kind, Toolkit};
use crate::{Result, run};

const PROGRAMS: [&str; 2] = ["bin", "hip/bin"];
const HEADERS: [&str; 2] = ["include", "hip/include"];

pub(super) fn find(env: &Environment) -> Result<Option<Toolkit>> {
    // DTKROOT leads: beside it, ROCM_PATH may name the driver's folder or an old ROCm.
    if let Some((name, path)) = env.first_path(&["DTKROOT", "ROCM_PATH", "HIP_PATH"]) {
        return open(env, whole_toolkit(&path), format!("{name} is set"), None).map(Some);
    }
    let programs = env.programs("hipcc");
    if let Some(tool) = pip_tool(env, programs.first()) {
        let root = run(Command::new(&tool).args(["path", "--root"]))?.stdout;
        let root = resolve(root.lines().last().unwrap_or_default().as_ref());
        return open(env, root, format!("{} names it", tool.display()), None).map(Some);
    }
    let installed = || {
        let folders = [env.installed("opt", "dtk"), env.installed("opt", "rocm")].concat();
        folders.into_iter().find(|root| has_compiler(root))
    };
    let Some(first) = programs.first() else {
        let open = |root| open(env, root, "it is installed in a usual place".into(), None);
        return installed().map(open).transpose();
    };
    let reason = format!("{} is on PATH", first.display());
    if let Some(root) = toolkit_around(first) {
        return open(env, root, reason, None).map(Some);
    }
    // A hipcc outside any toolkit is a wrapper around the next one.
    let wrapped = programs.iter().find_map(|path| toolkit_around(path)).or_else(installed);
    let root = wrapped.unwrap_or_else(|| first.ancestors().nth(2).unwrap_or(first).to_owned());
    open(env, root, reason, Some(first)).map(Some)
}

/// The `rocm-sdk` of a ROCm from pip. Its `hipcc` is a shim beside it, far from the toolkit.
fn pip_tool(env: &Environment, hipcc: Option<&PathBuf>) -> Option<PathBuf> {
    match hipcc {
        Some(hipcc) if toolkit_around(hipcc).is_some() => None,
        Some(shim) => Some(shim.with_file_name("rocm-sdk")).filter(|tool| tool.is_file()),
        None => env.programs("rocm-sdk").into_iter().next(),
    }
}

/// The DTK that holds the imitation of CUDA in `cuda`.
pub(super) fn around_imitation(env: &Environment, cuda: &Path) -> Result<Toolkit> {
    let root = cuda.ancestors().find(|root| is_dtk(root)).unwrap_or(cuda);
    open(env, root.to_owned(), "its imitation of CUDA was found".into(), None)
}

pub(super) fn is_dtk(root: &Path) -> bool {
    let marks = [".dtk_version", "lib/libgalaxyhip.so", "hip/lib/libgalaxyhip.so"];
    marks.iter().any(|mark| root.join(mark).exists())
}

fn has_compiler(root: &Path) -> bool {
    PROGRAMS.iter().any(|folder| root.join(folder).join("hipcc").is_file())
}

/// Steps out of the `hip` folder of DTK and of ROCm before 6.
fn whole_toolkit(path: &Path) -> PathBuf {
    let is_root = |parent: &&Path| is_dtk(parent) || parent.join("llvm").is_dir();
    let parent = path.parent().filter(|_| path.ends_with("hip"));
    parent.filter(is_root).unwrap_or(path).to_owned()
}

/// The toolkit that `hipcc` lies in, or that it links to.
fn toolkit_around(hipcc: &Path) -> Option<PathBuf> {
    let has_headers =
        |root: &Path| HEADERS.iter().any(|folder| root.join(folder).join("hip").is_dir());
    let target = resolve(hipcc);
    let mut folders = target.ancestors().skip(2).take(2).chain(hipcc.ancestors().nth(2));
    let root = folders.find(|root| has_compiler(root) && (has_headers(root) || is_dtk(root)))?;
    Some(whole_toolkit(root))
}

fn open(
    env: &Environment,
    root: PathBuf,
    reason: String,
    wrapper: Option<&PathBuf>,
) -> Result<Toolkit> {
    let kind = if is_dtk(&root) { Kind::Dtk } else { Kind::Rocm };
    let candidate = Candidate { kind, root, reason };
    // Never resolved: DTK's hipcc is a link to a compiler that takes its mode from that name.
    let compiler = candidate.folder_with("hipcc", &PROGRAMS)?.join("hipcc");
    let headers = candidate.folder_with("hip/hip_runtime_api.h", &HEADERS)?;
    candidate.folder_with("hip/hip_runtime.h", &[&headers])?;
    let folders = ["lib", "hip/lib", "lib64", &multiarch_folder()];
    let runtime = candidate.folder_with("libamdhip64.so", &folders)?;

    let Candidate { root, reason, .. } = candidate;
    let mut library_dirs = vec![runtime];
    let others = ["lib", "lib64", "roctracer/lib"].map(|folder| root.join(folder));
    library_dirs.extend(others.into_iter().filter(|folder| folder.is_dir()));
    if kind == Kind::Dtk {
        library_dirs.extend(driver_folders(env, &root));
    }
    Ok(Toolkit {
        kind,
        compiler: wrapper.cloned().unwrap_or(compiler),
        version: version(&root, &headers),
        root: Some(root),
        include_dirs: vec![headers],
        library_dirs: crate::unique(library_dirs),
        reason,
        by_default: false,
        variables: Vec::new(),
    })
}

/// The DCU driver's libraries, and last DTK's spare copy of them.
///
/// `/opt/hyhal` is listed even if absent, since a login node may lack what a compute node has.
fn driver_folders(env: &Environment, root: &Path) -> impl Iterator<Item = PathBuf> {
    let named = env.get("HYHAL_PATH").map(PathBuf::from);
    let folders = [Some("/opt/hyhal".into()), named, Some(root.join(".hyhal"))];
    folders.into_iter().flatten().map(|folder| folder.join("lib"))
}

/// For people to read. Nothing is decided by it.
fn version(root: &Path, headers: &Path) -> Option<String> {
    let header = headers.join("hip/hip_version.h");
    let part = |name| defined_number(&header, &format!("HIP_VERSION_{name}"));
    let hip = || Some(format!("HIP {}.{}.{}", part("MAJOR")?, part("MINOR")?, part("PATCH")?));
    let dtk = std::fs::read_to_string(root.join(".dtk_version")).ok();
    match (dtk, hip()) {
        (Some(dtk), Some(hip)) => Some(format!("{} ({hip})", dtk.trim())),
        (dtk, hip) => hip.or(dtk.map(|dtk| dtk.trim().to_owned())),
    }
}
