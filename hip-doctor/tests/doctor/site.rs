//! A mock cluster node: a DTK in its real layout, and a `dev` and `sys` of its own.

use std::ffi::OsStr;
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};

use serde_json::Value;
use tempfile::TempDir;

pub struct Site {
    folder: TempDir,
    doctor: Command,
}

impl Site {
    /// A compute node on which all is well, with the DTK module loaded.
    pub fn healthy() -> Self {
        let mut site = Self::login();
        site.write("dev/kfd", "");
        site.write("dev/dri/renderD128", "");
        site.write("dev/null", "");
        site.doctor.env_remove("MOCK_FAULT");
        site
    }

    /// A node with the same toolkit and no card.
    pub fn login() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut doctor = Command::new(env!("CARGO_BIN_EXE_hip-doctor"));
        doctor.env_clear().arg("--machine").arg(folder.path());
        doctor.envs(std::env::var_os("PATH").map(|path| ("PATH", path)));
        let mut site = Self { folder, doctor };
        site.write("dtk/.dtk_version", "DTK-26.04-rc4\n");
        site.link("dtk/dcc/bin/dcc", mock().join("hipcc"));
        site.link("dtk/hip/bin/hipcc", "../../dcc/bin/dcc");
        site.link("dtk/bin/hipcc", "../hip/bin/hipcc");
        site.link("dtk/include", mock().join("include"));
        site.runtime("dtk/lib", "libgalaxyhip.so.5", &[]);
        site.env("DTKROOT", site.path("dtk"));
        site.env("GPU_TARGETS", "gfx906;gfx928").fault("no-device");
        site
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().canonicalize().unwrap().join(name)
    }

    fn new_file(&self, name: &str) -> PathBuf {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        path
    }

    pub fn write(&self, name: &str, text: &str) {
        std::fs::write(self.new_file(name), text).unwrap();
    }

    fn link(&self, name: &str, target: impl AsRef<Path>) {
        symlink(target, self.new_file(name)).unwrap();
    }

    /// Builds the mock runtime in `folder`, with `libamdhip64.so` as a link to it.
    pub fn runtime(&self, folder: &str, soname: &str, flags: &[&str]) {
        let mut command = self.compiler(&format!("{folder}/{soname}"));
        command.args(["-shared", "-fPIC", &format!("-Wl,-soname,{soname}")]);
        hip_build::run(command.args(flags).arg(mock().join("runtime.cpp"))).unwrap();
        self.link(&format!("{folder}/libamdhip64.so"), soname);
    }

    /// Builds a mock of rocBLAS, hipFFT and RCCL in one, and gives it each of these paths.
    pub fn vendor_libraries(&mut self, files: &[&str]) -> &mut Self {
        let mut command = self.compiler("vendors.so");
        hip_build::run(command.args(["-shared", "-fPIC"]).arg(mock().join("vendors.cpp"))).unwrap();
        files.iter().for_each(|file| {
            std::fs::hard_link(self.path("vendors.so"), self.new_file(file)).unwrap()
        });
        self
    }

    /// Links a user's program with the runtime in `folder`, and has the doctor check it.
    pub fn program(&mut self, folder: &str, flags: &[&str]) -> &mut Self {
        let source = "#include <hip/hip_runtime.h>\nint main() { return hipSetDevice(0); }\n";
        self.write("main.cpp", source);
        let mut command = self.compiler("main");
        command.args(["main.cpp", "-L", folder, "-lamdhip64"]);
        hip_build::run(command.args(flags)).unwrap();
        let program = self.path("main");
        self.doctor.arg("--program").arg(program);
        self
    }

    fn compiler(&self, output: &str) -> Command {
        let mut command = Command::new("c++");
        command.current_dir(self.folder.path());
        command.arg("-I").arg(mock().join("include"));
        command.arg("-o").arg(self.new_file(output));
        command
    }

    pub fn env(&mut self, name: &str, value: impl AsRef<OsStr>) -> &mut Self {
        self.doctor.env(name, value);
        self
    }

    pub fn fault(&mut self, name: &str) -> &mut Self {
        self.env("MOCK_FAULT", name)
    }

    pub fn arg(&mut self, argument: &str) -> &mut Self {
        self.doctor.arg(argument);
        self
    }

    pub fn output(&mut self) -> Output {
        let output = self.doctor.output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stderr), "");
        output
    }

    /// The JSON report, once the exit code has been checked against its problems.
    pub fn report(&mut self) -> Value {
        let output = self.arg("--json").output();
        let report: Value = serde_json::from_slice(&output.stdout).unwrap();
        let problems = report["problems"].as_array().unwrap();
        let stopped = problems.iter().any(|problem| problem["stops"] != "nothing");
        assert_eq!(output.status.code(), Some(stopped.into()), "{report:#}");
        report
    }

    /// Asserts that every problem is an `id` that `stops` this, and that the first has these words
    /// in its cause and its cure.
    #[track_caller]
    pub fn finds(&mut self, id: &str, stops: &str, cause: &str, cure: &str) -> Value {
        let report = self.report();
        let problems = report["problems"].as_array().unwrap();
        let expected = |problem: &Value| problem["id"] == id && problem["stops"] == stops;
        assert!(!problems.is_empty() && problems.iter().all(expected), "{report:#}");
        for (key, words) in [("cause", cause), ("cure", cure)] {
            assert!(problems[0][key].as_str().unwrap().contains(words), "{report:#}");
        }
        report
    }

    #[track_caller]
    pub fn finds_nothing(&mut self) -> Value {
        let report = self.report();
        assert_eq!(report["problems"], Value::Array(Vec::new()), "{report:#}");
        report
    }
}

fn mock() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/mock")
}
