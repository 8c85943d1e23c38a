//! The tuning file, as its variable selects it.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use hip_kernels::{Tuning, sum};
use hip_rt::{Device, Result};

use crate::stream;

/// What this test prints in a process of its own, whose variable names `path`.
fn outcome_with(path: &Path) -> String {
    let mut command = Command::new(env::current_exe().unwrap());
    command.args(["--nocapture", "--exact", "tuning::the_variable_selects_a_file"]);
    command.env("IS_CHILD", "1").env("HIP_KERNELS_TUNING", path);
    String::from_utf8(command.output().unwrap().stdout).unwrap()
}

#[test]
fn the_variable_selects_a_file() -> Result<()> {
    let (device, threshold) = (Device::new(0)?, &Tuning::THRESHOLDS[0]);
    if env::var_os("IS_CHILD").is_some() {
        let stream = stream()?;
        match sum(&stream.upload(&[1, 2])?, &mut *stream.zeros(1)?) {
            Ok(()) => println!("in force: {}", Tuning::of(device)?.get(threshold)),
            Err(error) => println!("refused: {error}"),
        }
        return Ok(());
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tuning.toml");
    assert!(outcome_with(&path).contains("HIP_KERNELS_TUNING names: No such file"));
    let files = [
        (Tuning::of(device)?.with(threshold, 77)?.to_file(device), "in force: 77"),
        (
            "version = 1\narchitecture = \"gfx1\"".to_owned(),
            "it is for \"gfx1\", but the device is",
        ),
        ("#".repeat(70_000), "larger than 65536 bytes"),
    ];
    for (text, expected) in files {
        fs::write(&path, text).unwrap();
        let outcome = outcome_with(&path);
        assert!(outcome.contains(expected), "{outcome}");
    }
    Ok(())
}

#[test]
fn a_tuning_is_in_force_only_during_its_work() -> Result<()> {
    let (device, threshold) = (Device::new(0)?, &Tuning::THRESHOLDS[0]);
    let usual = Tuning::of(device)?;
    let other = usual.with(threshold, usual.get(threshold) + 1)?;
    assert_eq!(other.during(|| Tuning::of(device))?, other);
    assert_eq!(Tuning::of(device)?, usual);
    assert!(usual.with(threshold, threshold.range.end() + 1).is_err());
    Ok(())
}
