//! Discovery in trees of empty files, laid out as the real toolkits are.

use std::fs;
use std::os::unix::fs::symlink;
use std::path::PathBuf;

use super::{Environment, Kind, Toolkit};
use crate::{Error, Platform, Result};

/// A file system of its own. In a variable's value, `@` stands for its top.
struct Machine(tempfile::TempDir);

impl Machine {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self, path: &str) -> PathBuf {
        self.0.path().canonicalize().unwrap().join(path)
    }

    /// Makes each entry: a file, or a link if written `name -> target`.
    fn with(self, root: &str, entries: &[&str]) -> Self {
        for entry in entries {
            let (name, target) = entry.split_once(" -> ").unwrap_or((entry, ""));
            let path = self.path(root).join(name);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            match target {
                "" => fs::write(path, "").unwrap(),
                _ => symlink(target, path).unwrap(),
            }
        }
        self
    }

    fn find(&self, variables: &[(&str, &str)]) -> Result<Toolkit> {
        let top = self.path("");
        let expand = |value: &str| value.replace('@', top.to_str().unwrap()).into();
        let variables = variables.iter().map(|&(name, value)| (name.into(), expand(value)));
        Toolkit::find_in(Environment::new(variables, &top))
    }

    #[track_caller]
    fn assert_finds(&self, variables: &[(&str, &str)], kind: Kind, root: &str) -> Toolkit {
        let toolkit = self.find(variables).unwrap();
        assert_eq!((toolkit.kind, toolkit.root.clone()), (kind, Some(self.path(root))));
        toolkit
    }
}

const DTK: &[&str] = &[
    ".dtk_version",
    ".hyhal/lib/libhsa-runtime64.so",
    "dcc/bin/dcc",
    "llvm -> dcc",
    "hip/bin/hipcc -> ../../llvm/bin/dcc",
    "bin/hipcc -> ../hip/bin/hipcc",
    "hip/include/hip/hip_runtime.h",
    "hip/include/hip/hip_runtime_api.h",
    "hip/lib/libgalaxyhip.so",
    "hip/lib/libamdhip64.so -> libgalaxyhip.so",
    "lib64/libamd_comgr.so",
    "cuda/bin/nvcc",
    "cuda/include/cuda_runtime.h",
    "cuda/lib64/libcudart_static.a",
];
const ROCM: &[&str] = &[
    "bin/hipcc",
    "include/hip/hip_runtime.h",
    "include/hip/hip_runtime_api.h",
    "lib/libamdhip64.so",
];
const CUDA: &[&str] = &["bin/nvcc", "include/cuda_runtime.h", "lib64/libcudart_static.a"];

#[test]
fn a_bare_machine_gets_cpu_by_default() {
    let machine = Machine::new();
    let toolkit = machine.find(&[("HIP_PLATFORM", ""), ("ROCM_PATH", "")]).unwrap();
    assert!(toolkit.platform() == Platform::Cpu && toolkit.by_default);
    assert!(!machine.find(&[("HIP_PLATFORM", "cpu")]).unwrap().by_default);
}

#[test]
fn a_named_platform_never_falls_back() {
    let find = |platform| Machine::new().find(&[("HIP_PLATFORM", platform)]);
    assert!(matches!(find("amd"), Err(Error::NoToolkit(Platform::Amd))));
    assert!(matches!(find("nvidia"), Err(Error::NoToolkit(Platform::Nvidia))));
    assert!(matches!(find("dcu"), Err(Error::UnknownPlatform(_))));
}

#[test]
fn every_way_of_naming_dtk_leads_to_its_root() {
    let machine =
        Machine::new().with("apps/dtk", DTK).with("home", &["hipcc -> ../apps/dtk/bin/hipcc"]);
    for variable in [
        ("DTKROOT", "@apps/dtk/"),
        ("ROCM_PATH", "@apps/dtk"),
        ("HIP_PATH", "@apps/dtk/hip"),
        ("PATH", "@apps/dtk/bin"),
        ("PATH", "@apps/dtk/hip/bin"),
        ("PATH", "@home"),
    ] {
        let toolkit = machine.assert_finds(&[variable], Kind::Dtk, "apps/dtk");
        assert_eq!(toolkit.compiler, machine.path("apps/dtk/bin/hipcc"));
        assert!(toolkit.library_dirs.contains(&machine.path("apps/dtk/lib64")));
    }
}

#[test]
fn dtk_is_known_by_its_runtime_too() {
    let machine = Machine::new().with("opt/dtk-22.10", &DTK[1..]);
    machine.assert_finds(&[], Kind::Dtk, "opt/dtk-22.10");
}

#[test]
fn dtkroot_outranks_the_drivers_folder_and_an_old_rocm() {
    let machine = Machine::new().with("dtk", DTK).with("opt/rocm", ROCM);
    for other in ["@dtk/.hyhal", "@opt/rocm"] {
        machine.assert_finds(&[("DTKROOT", "@dtk"), ("ROCM_PATH", other)], Kind::Dtk, "dtk");
    }
}

#[test]
fn the_usual_places_prefer_the_plain_name_and_then_the_newest() {
    let machine = Machine::new().with("opt/rocm-6.9.1", ROCM).with("opt/rocm-6.10.0", ROCM);
    let machine = machine.with("usr/local/cuda", CUDA).with("opt/rocm-7.0.0", &["lib/driver.so"]);
    machine.assert_finds(&[], Kind::Rocm, "opt/rocm-6.10.0");
    machine.assert_finds(&[("HIP_PLATFORM", "nvidia")], Kind::Cuda, "usr/local/cuda");
    let machine = machine.with("opt", &["rocm -> rocm-6.9.1"]);
    machine.assert_finds(&[], Kind::Rocm, "opt/rocm-6.9.1");
}

#[test]
fn a_link_in_usr_bin_leads_to_its_own_toolkit() {
    let machine = Machine::new().with("opt/rocm-6.2", ROCM).with("usr", &ROCM[1..]);
    let machine = machine.with("usr", &["bin/hipcc -> ../../opt/rocm-6.2/bin/hipcc"]);
    machine.assert_finds(&[("PATH", "@usr/bin")], Kind::Rocm, "opt/rocm-6.2");
}

#[test]
fn a_wrapper_on_path_compiles_for_the_toolkit_behind_it() {
    let machine = Machine::new().with("rocm", ROCM).with("site", &["bin/hipcc"]);
    let toolkit = machine.assert_finds(&[("PATH", "@site/bin:@rocm/bin")], Kind::Rocm, "rocm");
    assert_eq!(toolkit.compiler, machine.path("site/bin/hipcc"));
}

#[test]
fn a_rocm_from_pip_is_where_its_tool_says() {
    let machine = Machine::new().with("venv/lib/devel", ROCM).with("opt/rocm", ROCM);
    let machine = machine.with("venv", &["bin/hipcc"]);
    // A child writes the script: one that this process had open could be "busy" when run.
    let install = |body: &str| {
        let write = r#"printf '#!/bin/sh\n%s\n' "$1" >"$0" && chmod +x "$0""#;
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", write]).arg(machine.path("venv/bin/rocm-sdk")).arg(body);
        crate::run(&mut shell).unwrap();
    };
    let path = [("PATH", "@venv/bin:@opt/rocm/bin")];
    install(r#"[ "$*" = "path --root" ] && echo "${0%/*}/../lib/devel""#);
    let toolkit = machine.assert_finds(&path, Kind::Rocm, "venv/lib/devel");
    assert_eq!(toolkit.compiler, machine.path("venv/lib/devel/bin/hipcc"));
    machine.assert_finds(&[("PATH", "@opt/rocm/bin:@venv/bin")], Kind::Rocm, "opt/rocm");

    install("echo 'install rocm[devel]' >&2; exit 1");
    assert!(machine.find(&path).unwrap_err().to_string().contains("install rocm[devel]"));
}

#[test]
fn an_incomplete_toolkit_is_an_error_that_names_the_file() {
    for missing in ROCM {
        let rest: Vec<_> = ROCM.iter().copied().filter(|file| file != missing).collect();
        let machine = Machine::new().with("broken", &rest).with("opt/rocm", ROCM);
        let message = machine.find(&[("ROCM_PATH", "@broken")]).unwrap_err().to_string();
        let (folder, file) = missing.split_once('/').unwrap();
        assert!(
            message.contains(file) && message.contains(&format!("broken/{folder}")),
            "{message}"
        );
    }
    let machine = Machine::new().with("usr", &ROCM[..1]);
    assert!(matches!(machine.find(&[("PATH", "@usr/bin")]), Err(Error::Incomplete { .. })));
}

#[test]
fn dtks_nvcc_is_never_taken_for_cuda() {
    let machine = Machine::new().with("dtk", DTK).with("cuda", CUDA);
    let nvidia = ("HIP_PLATFORM", "nvidia");
    for imitation in [("CUDA_PATH", "@dtk/cuda"), ("PATH", "@dtk/cuda/bin")] {
        assert!(matches!(machine.find(&[nvidia, imitation]), Err(Error::ImitationCuda(_))));
        machine.assert_finds(&[imitation], Kind::Dtk, "dtk");
    }
    let both = [nvidia, ("CUDA_PATH", "@dtk/cuda"), ("PATH", "@dtk/cuda/bin:@cuda/bin")];
    machine.assert_finds(&both, Kind::Cuda, "cuda");
}

#[test]
fn only_the_variables_that_were_read_are_watched() {
    let machine = Machine::new().with("dtk", DTK);
    let watches_path = |variables| machine.find(variables).unwrap().variables.contains(&"PATH");
    assert!(watches_path(&[]));
    assert!(!watches_path(&[("DTKROOT", "@dtk")]));
    assert!(!watches_path(&[("HIP_PLATFORM", "cpu")]));
}
