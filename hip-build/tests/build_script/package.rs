//! A user's package in a temporary folder, and its build script.

use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::{env, fs};

use hip_build::{Kernels, Platform, Toolkit};
use tempfile::TempDir;

const MARK: &str = "--be-a-build-script";

pub fn is_build_script() -> bool {
    env::args().nth(1).as_deref() == Some(MARK)
}

/// Builds each declaration file among the arguments. `NAME=VALUE` gives the one before a macro.
pub fn build_script() {
    let mut all: Vec<Kernels> = Vec::new();
    for argument in env::args().skip(2) {
        let next = match argument.split_once('=') {
            Some((name, value)) => all.pop().unwrap().define(name, value),
            None => Kernels::new(argument).include("my include"),
        };
        all.push(next);
    }
    Kernels::compile_all(all);
}

pub struct Package {
    pub root: PathBuf,
    pub out_dir: PathBuf,
    _folder: TempDir,
}

impl Package {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let folder = TempDir::new().unwrap();
        // nvcc cannot report a header whose path has a double quote, so that is always rebuilt.
        let nvcc = Toolkit::find().unwrap().platform() == Platform::Nvidia;
        let name = if nvcc { "Lü's crate 测试" } else { "Lü's \"crate\" 测试" };
        let (root, out_dir) = (folder.path().join(name), folder.path().join("out"));
        fs::create_dir(&out_dir).unwrap();
        let package = Self { root, out_dir, _folder: folder };
        for (path, text) in files {
            package.write(path, text);
        }
        package
    }

    pub fn write(&self, path: impl AsRef<Path>, text: &str) {
        let path = self.root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, text).unwrap();
    }

    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env::current_exe().unwrap());
        command.arg(MARK).args(arguments).current_dir(&self.root).env("OUT_DIR", &self.out_dir);
        command
    }

    /// Runs a build that must succeed, and returns what it told cargo.
    #[track_caller]
    pub fn builds(&self, arguments: &[&str]) -> String {
        let Output { status, stdout, stderr } = self.command(arguments).output().unwrap();
        assert!(status.success(), "{}", String::from_utf8_lossy(&stderr));
        String::from_utf8(stdout).unwrap()
    }

    /// Runs a build that must fail without a panic, and returns its message.
    #[track_caller]
    pub fn fails(&self, arguments: &[&str]) -> String {
        let output = self.command(arguments).output().unwrap();
        let message = String::from_utf8(output.stderr).unwrap();
        assert_eq!(output.status.code(), Some(1), "{message}");
        message
    }

    /// The files in `OUT_DIR` that have this extension, by name.
    pub fn made(&self, extension: &str) -> Vec<PathBuf> {
        let all = fs::read_dir(&self.out_dir).unwrap().map(|entry| entry.unwrap().path());
        let mut files: Vec<_> =
            all.filter(|path| path.extension() == Some(extension.as_ref())).collect();
        files.sort();
        files
    }
}
