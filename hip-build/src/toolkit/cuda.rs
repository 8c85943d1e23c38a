//! Finds NVIDIA's CUDA toolkit.

use std::path::{Path, PathBuf};

use super::amd::is_dtk;
use super::candidate::{Candidate, defined_number, multiarch_folder};
use super::environment::{Environment, resolve};
use super::{Kind, Toolkit, own_headers};
use crate::{Error, Platform, Result};

pub(super) fn find(env: &Environment) -> Result<Option<Toolkit>> {
    let mut choices = Vec::new();
    if let Some((name, root)) = env.first_path(&["CUDA_PATH", "CUDA_HOME", "CUDA_ROOT"]) {
        choices.push((root, format!("{name} is set")));
    }
    if choices.iter().all(|(root, _)| is_imitation(root)) {
        for nvcc in env.programs("nvcc") {
            let root = resolve(&nvcc).ancestors().nth(2).map(Path::to_owned);
            choices.extend(root.map(|root| (root, format!("{} is on PATH", nvcc.display()))));
        }
        let installed = env.installed("usr/local", "cuda").into_iter();
        let complete = installed.filter(|root| root.join("bin/nvcc").is_file());
        choices.extend(complete.map(|root| (root, "it is installed in a usual place".into())));
    }
    let (imitations, real): (Vec<_>, Vec<_>) =
        choices.into_iter().partition(|(root, _)| is_imitation(root));
    match (real.into_iter().next(), imitations.into_iter().next()) {
        (Some((root, reason)), _) => open(root, reason).map(Some),
        (None, Some((root, _))) => Err(Error::ImitationCuda(root)),
        (None, None) => Ok(None),
    }
}

fn is_imitation(root: &Path) -> bool {
    root.ancestors().any(is_dtk)
}

fn open(root: PathBuf, reason: String) -> Result<Toolkit> {
    let candidate = Candidate { kind: Kind::Cuda, root, reason };
    let compiler = candidate.folder_with("nvcc", &["bin"])?.join("nvcc");
    // `targets` comes first: in a conda prefix, `lib` also holds another libstdc++.
    let target = match std::env::consts::ARCH {
        "aarch64" => "targets/sbsa-linux".to_owned(),
        arch => format!("targets/{arch}-linux"),
    };
    let headers = candidate
        .folder_with("cuda_runtime.h", &[format!("{target}/include").as_str(), "include"])?;
    let folders = [&format!("{target}/lib"), "lib64", "lib", &multiarch_folder()];
    let runtime = candidate.folder_with("libcudart_static.a", &folders)?;
    let version = defined_number(&headers.join("cuda_runtime_api.h"), "CUDART_VERSION");

    let mut include_dirs = own_headers(Platform::Nvidia);
    include_dirs.push(headers);
    Ok(Toolkit {
        kind: Kind::Cuda,
        root: Some(candidate.root),
        compiler,
        include_dirs,
        library_dirs: vec![runtime],
        version: version.map(|number| format!("CUDA {}.{}", number / 1000, number % 1000 / 10)),
        reason: candidate.reason,
        by_default: false,
        variables: Vec::new(),
    })
}
