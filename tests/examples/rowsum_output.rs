//! `rowsum --output` to every kind of place.

use std::fs::{self, File, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::Command;

use crate::npy::{self, Files};
use crate::run::{example, fails, succeeds};

const SUMS: [f32; 2] = [3.0, 7.0];

fn files() -> Files {
    Files::with_input(&npy::matrix("<f4", false, &[[1_f32, 2.0], [3.0, 4.0]]))
}

fn rowsum(files: &Files, output: impl AsRef<Path>) -> Command {
    let mut command = example("rowsum");
    command.current_dir(&files.folder).arg("--input").arg(&files.input);
    command.arg("--output").arg(output.as_ref());
    command
}

#[test]
fn a_file_gets_the_usual_permissions_or_keeps_its_own() {
    let files = files();
    let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    succeeds(&mut rowsum(&files, "sums.npy"));
    assert_eq!(mode(&files.output), mode(&files.input));

    fs::write(&files.output, [0; 1000]).unwrap();
    fs::set_permissions(&files.output, Permissions::from_mode(0o662)).unwrap();
    succeeds(&mut rowsum(&files, "sums.npy"));
    assert_eq!(npy::sums::<f32>("<f4", &files.output), SUMS);
    assert_eq!((mode(&files.output), files.count()), (0o662, 2));
}

#[test]
fn a_link_stays_and_its_target_is_written() {
    let files = files();
    let link = files.folder.path().join("link");
    symlink("sums.npy", &link).unwrap();
    // The target is missing the first time, and there the second.
    for _ in 0..2 {
        succeeds(&mut rowsum(&files, &link));
        assert!(link.is_symlink());
        assert_eq!(npy::sums::<f32>("<f4", &files.output), SUMS);
        fs::write(&files.output, "old").unwrap();
    }
}

#[test]
fn the_input_is_never_replaced() {
    let files = files();
    let before = fs::read(&files.input).unwrap();
    symlink(&files.input, &files.output).unwrap();
    fails(&mut rowsum(&files, &files.input), "it is the input file");
    fails(&mut rowsum(&files, &files.output), "it is the input file");
    assert_eq!(fs::read(&files.input).unwrap(), before);
}

#[test]
fn a_place_that_cannot_be_written_is_refused_before_the_work() {
    let files = files();
    symlink("loop", files.folder.path().join("loop")).unwrap();
    symlink("new/", files.folder.path().join("to a folder")).unwrap();
    symlink("missing/sums.npy", files.folder.path().join("into a folder")).unwrap();
    for (output, cause) in [
        ("missing/sums.npy", "No such file"),
        (".", "directory"),
        ("new/", "directory"),
        ("new/.", "directory"),
        ("to a folder", "directory"),
        ("into a folder", "No such file"),
        ("loop", "symbolic links"),
    ] {
        assert_eq!(fails(&mut rowsum(&files, output), cause), "");
    }
    assert_eq!(files.count(), 4);
}

#[test]
fn a_failed_write_leaves_the_old_file() {
    let files = files();
    fs::write(&files.output, "old").unwrap();
    // With the signal ignored, a write past the limit fails as on a full disk.
    let mut limited = Command::new("sh");
    limited.args(["-c", "trap '' XFSZ; ulimit -f 0; exec \"$@\"", "sh"]);
    fails(limited.arg(example("rowsum").get_program()).args(files.args()), "cannot write");
    assert_eq!((fs::read(&files.output).unwrap(), files.count()), (b"old".into(), 2));
}

#[test]
fn standard_output_gets_the_sums_alone() {
    let files = files();
    let piped = rowsum(&files, "/dev/stdout").output().unwrap();
    assert_eq!(npy::vector::<f32>("<f4", &piped.stdout), SUMS);
    assert!(String::from_utf8_lossy(&piped.stderr).contains("verified"));

    succeeds(rowsum(&files, "/dev/stdout").stdout(File::create(&files.output).unwrap()));
    assert_eq!(npy::sums::<f32>("<f4", &files.output), SUMS);
}

#[test]
fn a_named_pipe_is_written_and_not_replaced() {
    let files = files();
    succeeds(Command::new("mkfifo").arg(&files.output));
    let pipe = files.output.clone();
    let reader = std::thread::spawn(move || npy::sums::<f32>("<f4", &pipe));
    succeeds(&mut rowsum(&files, &files.output));
    assert!(!files.output.is_file());
    assert_eq!(reader.join().unwrap(), SUMS);
}
