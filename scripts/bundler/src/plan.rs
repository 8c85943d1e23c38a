//! What is built, and where in the bundle it goes. A new crate or suite needs no change here.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use cargo_metadata::camino::Utf8PathBuf;
use cargo_metadata::{Artifact, Package, Target};

/// The file by which a bundle is known.
pub const ABOUT: &str = "about-build.txt";
/// The bundle's folders.
pub const PARTS: [&str; 5] = ["doctor", "conformance", "tests", "examples", "benchmarks"];

/// Packages whose tests never touch a card. All others are built as `cargo test --workspace` does.
pub const HOST_ONLY: [&str; 3] = ["hip-build", "hip-bundle", "hip-cpu"];

#[derive(Default)]
pub struct Plan {
    /// Each program's path in the bundle, and in cargo's folder.
    pub programs: BTreeMap<String, Utf8PathBuf>,
    pub needs_mpirun: Vec<String>,
    /// The test suites that the bundle lacks, as `PACKAGE/SUITE`.
    pub left_out: Vec<String>,
}

impl Plan {
    pub fn new(packages: &[&Package], artifacts: &[Artifact]) -> Result<Self> {
        let mut plan = Self::default();
        for package in packages {
            let mut missing: Vec<_> = package.targets.iter().filter(|t| t.is_test()).collect();
            for artifact in artifacts.iter().filter(|artifact| artifact.package_id == package.id) {
                let Artifact { target, profile, executable: Some(program), .. } = artifact else {
                    continue;
                };
                let Some(place) = place(&package.name, target, profile.test) else { continue };
                missing.retain(|suite| suite.src_path != target.src_path);
                if !profile.test && target.required_features.iter().any(|name| name == "mpi") {
                    plan.needs_mpirun.push(place.clone());
                }
                let is_new = plan.programs.insert(place.clone(), program.clone()).is_none();
                ensure!(is_new, "two programs would both be {place}");
            }
            plan.left_out.extend(missing.iter().map(|t| format!("{}/{}", package.name, t.name)));
        }
        Ok(plan)
    }
}

/// Where a program goes, if anywhere. `as_test` tells that it is built with a test harness.
fn place(package: &str, target: &Target, as_test: bool) -> Option<String> {
    let name = &target.name;
    Some(match (package, as_test) {
        // These need cargo, a compiler or the sources.
        ("hip-doctor", true) => return None,
        (_, true) if name == "misuse" || !target.test => return None,
        ("hip-conformance", true) => format!("conformance/{name}"),
        (_, true) => format!("tests/{package}-{name}"),
        ("hip-doctor", false) => format!("doctor/{name}"),
        ("hip-conformance", false) => return None,
        ("hip-bench", false) => format!("benchmarks/{name}"),
        (_, false) => format!("examples/{name}"),
    })
}

#[cfg(test)]
mod tests {
    use cargo_metadata::MetadataCommand;
    use serde_json::json;

    use super::*;

    /// What `cargo build --all-targets` reports for the targets that need no feature.
    fn artifacts(package: &Package) -> Vec<Artifact> {
        let mut artifacts = Vec::new();
        for target in package.targets.iter().filter(|target| target.required_features.is_empty()) {
            let plain = (target.is_bin() || target.is_example()).then_some(false);
            for test in plain.into_iter().chain(target.test.then_some(true)) {
                let profile = json!({
                    "opt_level": "3", "debuginfo": 0, "debug_assertions": false,
                    "overflow_checks": false, "test": test,
                });
                artifacts.push(json!({
                    "package_id": package.id, "target": target, "profile": profile, "features": [],
                    "filenames": [], "executable": format!("{} {test}", target.name), "fresh": true,
                }));
            }
        }
        serde_json::from_value(artifacts.into()).unwrap()
    }

    #[test]
    fn each_suite_of_the_workspace_has_a_place_or_is_named_as_left_out() {
        let workspace = MetadataCommand::new().no_deps().exec().unwrap();
        let packages = workspace.workspace_packages();
        let built = packages.iter().filter(|package| !HOST_ONLY.contains(&&*package.name));
        let built: Vec<_> = built.flat_map(|package| artifacts(package)).collect();
        let plan = Plan::new(&packages, &built).unwrap();
        for (place, program) in [
            ("doctor/hip-doctor", "hip-doctor false"),
            ("conformance/device", "device true"),
            ("tests/hip-npy-npy", "npy true"),
            ("tests/hip-rt-hip_rt", "hip_rt true"),
            ("examples/rowsum", "rowsum false"),
            ("benchmarks/hip-bench", "hip-bench false"),
        ] {
            assert_eq!(plan.programs[place], program);
        }
        for suite in ["hip-conformance/misuse", "hip-doctor/doctor", "hip-rt-sys/installed"] {
            assert!(plan.left_out.contains(&suite.into()), "{:?}", plan.left_out);
        }
        assert!(!plan.left_out.contains(&"hip-npy/npy".into()));
    }
}
