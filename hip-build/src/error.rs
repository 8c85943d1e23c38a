use std::io;
use std::path::{Path, PathBuf};

use crate::{Kind, Platform};

/// The result of a build step.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a build cannot go on. `Display` gives the cause, and [`Error::cure`] what to do.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// `HIP_PLATFORM` holds an unknown name.
    #[error("HIP_PLATFORM is {0:?}, which is not a platform")]
    UnknownPlatform(String),

    /// `HIP_PLATFORM` names a platform whose toolkit is nowhere to be found.
    #[error("HIP_PLATFORM is {0}, but no toolkit for it was found")]
    NoToolkit(Platform),

    /// The chosen toolkit lacks a file.
    #[error("the toolkit in {} (chosen because {reason}) has no {file}; searched {}", root.display(), list(searched))]
    Incomplete {
        /// What the toolkit appears to be.
        kind: Kind,
        /// The toolkit's folder.
        root: PathBuf,
        /// Why this toolkit was chosen.
        reason: String,
        /// The missing file.
        file: String,
        /// The folders that should have held it.
        searched: Vec<PathBuf>,
    },

    /// The only CUDA at hand is the imitation inside DTK.
    #[error("{} is DTK's imitation of CUDA, not NVIDIA's toolkit", .0.display())]
    ImitationCuda(PathBuf),

    /// The platform is `cpu`, for the reason given, but the build leaves hip-cpu out.
    #[error("{0}, and the `cpu` feature of hip-rt is off")]
    CpuLeftOut(String),

    /// The toolkit is no longer the one that hip-rt-sys was built with.
    #[error("hip-rt-sys was built with the toolkit in {before}, but now {now} is found")]
    ToolkitChanged {
        /// The folder that hip-rt-sys used.
        before: String,
        /// The folder found now.
        now: String,
    },

    /// A target is misspelt, or the compiler cannot build for it.
    #[error("cannot build for the target {target:?} in {variable}:\n{output}")]
    Target {
        /// The target.
        target: String,
        /// The environment variable that listed it.
        variable: &'static str,
        /// The compiler's message, or what is wrong with the name.
        output: String,
    },

    /// A declaration file is not valid.
    #[error("{place}: {message}")]
    Declaration {
        /// The file, line and column.
        place: String,
        /// What is wrong there.
        message: String,
    },

    /// A program ran and failed.
    #[error("{} failed ({status}):\n{output}\nThe command was: {command}", program.display())]
    Failed {
        /// The program.
        program: PathBuf,
        /// How it ended.
        status: std::process::ExitStatus,
        /// What it printed.
        output: String,
        /// The whole command line.
        command: String,
    },

    /// A program could not be started.
    #[error("cannot run {}: {source}", program.display())]
    Spawn {
        /// The program.
        program: PathBuf,
        /// The system's error.
        source: io::Error,
    },

    /// A file could not be read or written.
    #[error("{}: {source}", path.display())]
    Io {
        /// The file.
        path: PathBuf,
        /// The system's error.
        source: io::Error,
    },

    /// A function for build scripts was called from elsewhere.
    #[error("OUT_DIR is not set: this function is for build scripts")]
    NotABuildScript,

    /// The `cc` crate failed.
    #[error(transparent)]
    Cc(#[from] cc::Error),
}

impl Error {
    /// Makes an argument for `map_err` that attaches `path` to an I/O error.
    pub fn io(path: impl AsRef<Path>) -> impl FnOnce(io::Error) -> Self {
        let path = path.as_ref().to_owned();
        |source| Self::Io { path, source }
    }

    /// What the user can do about it, where that is known.
    pub fn cure(&self) -> Option<String> {
        let cure = match self {
            Self::UnknownPlatform(_) => "set HIP_PLATFORM to amd, nvidia or cpu, or unset it",
            Self::NoToolkit(Platform::Nvidia) => "load the CUDA module, or set CUDA_PATH",
            Self::NoToolkit(_) => "load the DTK or ROCm module, or set DTKROOT or ROCM_PATH",
            Self::Incomplete { kind: Kind::Cuda, .. } => {
                "set CUDA_PATH to a complete CUDA toolkit, or HIP_PLATFORM=cpu to do without one"
            }
            Self::Incomplete { .. } => {
                "set DTKROOT or ROCM_PATH to a complete toolkit (on Debian, install hipcc and \
                 libamdhip64-dev), or HIP_PLATFORM=cpu to do without one"
            }
            Self::ImitationCuda(_) => {
                "set HIP_PLATFORM=amd for a DCU, or set CUDA_PATH to NVIDIA's toolkit"
            }
            Self::CpuLeftOut(_) => "load the toolkit's module, or turn that feature on",
            Self::ToolkitChanged { .. } => "run `cargo clean -p hip-rt-sys` and build again",
            Self::Target { variable, .. } => {
                return Some(format!(
                    "correct {variable}, unset it to build every common target, or load a \
                     toolkit that knows this one"
                ));
            }
            Self::Failed { output, .. } => cure_for_message(output)?,
            Self::Spawn { .. } => {
                "install it or load its module; CXX names the host's C++ compiler"
            }
            _ => return None,
        };
        Some(cure.to_owned())
    }

    /// Prints the cause and the cure, and ends the build script with a failure.
    pub fn exit(&self) -> ! {
        eprintln!("error: {self}");
        if let Some(cure) = self.cure() {
            eprintln!("help: {cure}");
        }
        std::process::exit(1)
    }
}

/// Recognises compiler messages that come from the set-up and not from the user's source.
fn cure_for_message(output: &str) -> Option<&'static str> {
    let first = output.lines().find(|line| line.contains("error"))?;
    let in_libstdcxx = first.contains("/include/c++/");
    if first.contains("'cmath' file not found") || first.contains("standard C++ header") {
        Some("install g++ or load a GCC module: the compiler needs its C++ headers")
    } else if first.contains("'optional' file not found") || first.contains("-std=c++17") {
        Some("GCC is too old: load a module with GCC 7 or later, or name such a g++ in CXX")
    } else if first.contains("cannot find ROCm device library") {
        Some("set ROCM_PATH to the toolkit's root, and list only targets that it supports")
    } else if first.contains("invalid multibyte character") {
        Some("nvcc needs strings in UTF-8: convert the file, as with `iconv -f GBK -t UTF-8`")
    } else if in_libstdcxx || first.contains("unsupported GNU version") {
        Some(
            "if your own code is not the cause, GCC is too new for this toolkit: load an older \
             GCC module, or name an older g++ in CXX",
        )
    } else {
        None
    }
}

fn list(paths: &[PathBuf]) -> String {
    let names: Vec<_> = paths.iter().map(|path| path.to_string_lossy()).collect();
    names.join(", ")
}
