//! Finds the functions that an installed runtime lacks, and writes stand-ins for them.

use std::path::Path;
use std::process::Command;

use hip_build::{Compiler, Error, Options, Result};

/// What hip-rt can do without. Any other missing function fails the build.
const OPTIONAL: &[&str] = &[
    "hipMallocManaged",
    "hipDeviceCanAccessPeer",
    "hipDeviceEnablePeerAccess",
    "hipMemcpyPeerAsync",
    "hipOccupancyMaxActiveBlocksPerMultiprocessor",
    "hipModuleOccupancyMaxActiveBlocksPerMultiprocessor",
    "hipStreamBeginCapture",
    "hipStreamEndCapture",
    "hipGraphInstantiate",
    "hipGraphLaunch",
    "hipGraphDestroy",
    "hipGraphExecDestroy",
];

/// Of use only together.
const HIPRTC: &[&str] = &[
    "hiprtcCreateProgram",
    "hiprtcDestroyProgram",
    "hiprtcCompileProgram",
    "hiprtcGetProgramLog",
    "hiprtcGetProgramLogSize",
    "hiprtcGetCode",
    "hiprtcGetCodeSize",
    "hiprtcAddNameExpression",
    "hiprtcGetLoweredName",
    "hiprtcGetErrorString",
];

/// What an `amd` runtime turned out to offer.
#[derive(Default)]
pub struct Runtime {
    /// The libraries to link.
    pub libraries: Vec<&'static str>,
    /// The optional functions that its headers or its libraries lack.
    pub absent: Vec<&'static str>,
}

impl Runtime {
    pub fn probe(compiler: &Compiler, options: &Options, scratch: &Path) -> Result<Self> {
        let mut libraries = vec!["amdhip64"];
        // Old runtimes hold hiprtc themselves, and from ROCm 7 only libhiprtc does.
        let folders = &compiler.toolkit().library_dirs;
        if folders.iter().any(|folder| folder.join("libhiprtc.so").is_file()) {
            libraries.push("hiprtc");
        }
        let linker = Linker { compiler, options, scratch, libraries: &libraries };
        let mut absent = Vec::new();
        if !linker.finds(&[OPTIONAL, HIPRTC].concat())? {
            // A runtime that cannot be linked at all must not pass for one that lacks features.
            linker.link(&["hipGetDeviceCount"])?;
            absent = linker.missing(OPTIONAL)?;
            if !linker.finds(HIPRTC)? {
                absent.extend(HIPRTC);
            }
        }
        Ok(Self { libraries, absent })
    }

    /// C++ definitions of the absent functions. They ignore their arguments, so they declare none.
    pub fn stand_ins(&self) -> String {
        let define = |name: &&str| {
            let (result, value) = match *name {
                "hiprtcGetErrorString" => ("const char*", "\"this HIP toolkit has no hiprtc\""),
                _ if HIPRTC.contains(name) => ("int", "11 /* HIPRTC_ERROR_INTERNAL_ERROR */"),
                _ => ("int", "801 /* hipErrorNotSupported */"),
            };
            format!(
                "extern \"C\" __attribute__((visibility(\"hidden\"))) {result} {name}() {{ return {value}; }}\n"
            )
        };
        self.absent.iter().map(define).collect()
    }
}

struct Linker<'a> {
    compiler: &'a Compiler,
    options: &'a Options,
    scratch: &'a Path,
    libraries: &'a [&'a str],
}

impl Linker<'_> {
    /// Links a program that needs each of `functions` to be both declared and exported.
    fn link(&self, functions: &[&str]) -> Result<()> {
        let mut text = "#include \"bindings.h\"\nint main() {}\nnamespace declared {\n".to_owned();
        for name in functions {
            text += &format!("using ::{name};\nvoid exported_{name}() asm(\"{name}\");\n");
            text += &format!("void (*use_{name})() = exported_{name};\n");
        }
        let source = self.scratch.join("optional.cpp");
        std::fs::write(&source, text + "}\n").map_err(Error::io(&source))?;

        let object = source.with_extension("o");
        let mut compile = self.compiler.host_command(self.options)?;
        hip_build::run(compile.arg("-c").arg(&source).arg("-o").arg(&object))?;

        // What counts is what the linker that Rust uses can find.
        let mut command = Command::new(std::env::var_os("RUSTC_LINKER").unwrap_or("cc".into()));
        command.arg(&object).arg("-o").arg(source.with_extension(""));
        for folder in self.compiler.library_dirs() {
            command.arg("-L").arg(folder);
        }
        // A login node may lack the driver's libraries, which the runtime needs in turn.
        command.arg("-Wl,--allow-shlib-undefined");
        hip_build::run(command.args(self.libraries.iter().map(|name| format!("-l{name}"))))
            .map(drop)
    }

    fn finds(&self, functions: &[&str]) -> Result<bool> {
        match self.link(functions) {
            Err(Error::Failed { .. }) => Ok(false),
            outcome => outcome.map(|()| true),
        }
    }

    fn missing(&self, functions: &[&'static str]) -> Result<Vec<&'static str>> {
        if self.finds(functions)? {
            return Ok(Vec::new());
        }
        if functions.len() == 1 {
            return Ok(functions.to_vec());
        }
        let (left, right) = functions.split_at(functions.len() / 2);
        Ok([self.missing(left)?, self.missing(right)?].concat())
    }
}
