//! Run-time compilation with the system's C++ compiler.

use crate::handles::Handles;
use crate::hazard::Hazard;
use crate::status::Status;
use hip_code_object::{address_variable, symbol_of};
use parking_lot::Mutex;
use std::error::Error;
use std::ffi::{CStr, CString, OsStr, OsString};
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, io};

pub static PROGRAMS: Handles<Mutex<Program>> = Handles::new("program", Status::INVALID_HANDLE);

/// Options for the GPU compiler that mean nothing here.
const GPU_OPTIONS: [&str; 7] = [
    "--offload-arch=",
    "--gpu-",
    "-fgpu-",
    "-fno-gpu-",
    "-munsafe-fp-atomics",
    "-mno-unsafe-fp-atomics",
    "-mprintf-kind=",
];

pub struct Program {
    /// A bare file name, for messages.
    pub name: OsString,
    pub source: Vec<u8>,
    /// Relative paths that stay inside their folder.
    pub headers: Vec<(PathBuf, Vec<u8>)>,
    pub expressions: Vec<CString>,
    pub log: String,
    pub code: Option<Code>,
}

pub struct Code {
    pub image: Vec<u8>,
    /// For each expression, its symbol if it names one.
    pub lowered_names: Vec<Option<CString>>,
}

impl Program {
    /// Sets `log`, and on success `code`.
    pub fn compile(&mut self, options: &[&CStr]) {
        let names_standard = |option: &&CStr| option.to_string_lossy().contains("-std=");
        Hazard::DefaultStandard.stop_if(|| !options.iter().any(names_standard));
        Hazard::HalfHeader.stop_if(|| self.needs_toolkit_header("hip/hip_fp16.h"));
        (self.code, self.log) = match tempfile::tempdir() {
            Err(error) => (None, format!("cannot make a temporary folder: {error}")),
            Ok(scratch) => {
                let (code, log) = match self.build(options, scratch.path()) {
                    Ok((code, warnings)) => (Some(code), warnings),
                    Err(error) => match error.downcast_ref() {
                        Some(hip_build::Error::Failed { output, .. }) => (None, output.clone()),
                        _ => (None, error.to_string()),
                    },
                };
                // Messages name the files as the caller did.
                let sources = format!("{}/sources/", scratch.path().display());
                (code, log.replace(&sources, ""))
            }
        };
    }

    fn build(&self, options: &[&CStr], scratch: &Path) -> Result<(Code, String), Box<dyn Error>> {
        let [include, sources, object, library] =
            ["include", "sources", "module.o", "module.so"].map(|name| scratch.join(name));
        hip_build::cpu::write_headers(&include)?;
        for (name, text) in &self.headers {
            write(&sources.join(name), text)?;
        }
        let source = sources.join(&self.name);
        write(&source, &self.source_with_expressions())?;

        let is_for_host =
            |option: &&[u8]| !GPU_OPTIONS.iter().any(|it| option.starts_with(it.as_bytes()));
        let options = options.iter().map(|it| it.to_bytes()).filter(is_for_host);
        let mut compile = compiler();
        compile.args(["-O3", "-fPIC", "-fvisibility=hidden"]);
        compile.args(["-D__HIP_PLATFORM_CPU__", "-D__HIPCC_RTC__"]);
        compile.arg("-I").arg(&sources).arg("-I").arg(&include);
        compile.args(options.map(OsStr::from_bytes));
        let warnings = hip_build::cpu::compile(&compile, &source, &object)?;
        let mut link = compiler();
        hip_build::run(link.args(["-shared", "-Wl,-z,defs", "-o"]).args([&library, &object]))?;

        let image = fs::read(library)?;
        let lowered = |index| symbol_of(&image, &format!("hipCpuName{index}"));
        let lowered_names = (0..self.expressions.len()).map(lowered).collect();
        Ok((Code { image, lowered_names }, warnings))
    }

    /// Whether a line includes the header `name`, and the caller gave none of that name.
    fn needs_toolkit_header(&self, name: &str) -> bool {
        let includes = |text: &Vec<u8>| {
            let text = String::from_utf8_lossy(text);
            let mut directives = text.lines().filter_map(|line| line.trim().strip_prefix('#'));
            directives.any(|line| line.trim().starts_with("include") && line.contains(name))
        };
        let mut texts = self.headers.iter().map(|(_, text)| text).chain([&self.source]);
        self.headers.iter().all(|(path, _)| path != Path::new(name)) && texts.any(includes)
    }

    /// Each expression gets a variable that holds its address.
    fn source_with_expressions(&self) -> Vec<u8> {
        let mut source = self.source.clone();
        for (index, expression) in self.expressions.iter().enumerate() {
            let name = format!("hipCpuName{index}");
            source.extend(address_variable(&name, &expression.to_string_lossy()).bytes());
        }
        source
    }
}

/// Whether `expression` is part of the demangled `symbol`, spaces aside.
pub fn is_spelled_as_demangled(expression: &CStr, symbol: &CStr) -> bool {
    let squeeze = |text: &str| text.replace(char::is_whitespace, "");
    let expression = squeeze(&expression.to_string_lossy());
    let demangled = hip_build::run(Command::new("c++filt").arg(&*symbol.to_string_lossy()));
    demangled.is_ok_and(|it| squeeze(&it.stdout).contains(expression.trim_start_matches('&')))
}

fn compiler() -> Command {
    let setting = std::env::var("CXX").unwrap_or_default();
    if Path::new(&setting).is_file() {
        return Command::new(setting);
    }
    let mut words = setting.split_whitespace();
    let mut command = Command::new(words.next().unwrap_or("c++"));
    command.args(words);
    command
}

fn write(path: &Path, contents: &[u8]) -> io::Result<()> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    fs::write(path, contents)
}
