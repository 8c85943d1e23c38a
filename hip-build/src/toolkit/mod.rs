mod amd;
mod candidate;
mod cuda;
mod environment;
#[cfg(test)]
mod tests;

use std::path::{Path, PathBuf};

use crate::{Error, Platform, Result};
use environment::Environment;

/// Whose toolkit it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// Hygon's DTK.
    Dtk,
    /// AMD's ROCm, or a distribution's packages of it.
    Rocm,
    /// NVIDIA's CUDA.
    Cuda,
    /// No toolkit: the system's C++ compiler and hip-cpu.
    None,
}

impl Kind {
    /// `dtk`, `rocm`, `cuda` or `none`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Dtk => "dtk",
            Self::Rocm => "rocm",
            Self::Cuda => "cuda",
            Self::None => "none",
        }
    }

    /// The platform that such a toolkit serves.
    pub fn platform(self) -> Platform {
        match self {
            Self::Dtk | Self::Rocm => Platform::Amd,
            Self::Cuda => Platform::Nvidia,
            Self::None => Platform::Cpu,
        }
    }
}

/// The compiler, headers and libraries of one installation.
#[derive(Clone, Debug)]
pub struct Toolkit {
    /// Whose toolkit it is.
    pub kind: Kind,
    /// Its folder. The `cpu` platform has none.
    pub root: Option<PathBuf>,
    /// The compiler of kernels.
    pub compiler: PathBuf,
    /// Where the headers are, in search order.
    pub include_dirs: Vec<PathBuf>,
    /// Where the libraries are, in search order. The first holds the runtime.
    pub library_dirs: Vec<PathBuf>,
    /// The version, for people to read.
    pub version: Option<String>,
    /// Why this one was chosen, such as "DTKROOT is set".
    pub reason: String,
    /// Whether this is `cpu` only because no toolkit was found.
    pub by_default: bool,
    /// The environment variables that the choice rests on.
    pub(crate) variables: Vec<&'static str>,
}

impl Toolkit {
    /// Chooses the toolkit from the environment and the file system. The only program that it may
    /// run is the `rocm-sdk` of a ROCm from pip.
    ///
    /// `HIP_PLATFORM` decides. If it is unset, DTK or ROCm is tried, then CUDA, and then `cpu`
    /// is taken. A toolkit that is named or found but incomplete is an error.
    pub fn find() -> Result<Self> {
        Self::find_in(Environment::new(std::env::vars_os(), Path::new("/")))
    }

    /// The platform that this toolkit serves.
    pub fn platform(&self) -> Platform {
        self.kind.platform()
    }

    /// Whether this is a distribution's packages, whose files are where the system looks anyway.
    pub(crate) fn is_system(&self) -> bool {
        self.root.as_deref() == Some(Path::new("/usr"))
    }

    fn find_in(env: Environment) -> Result<Self> {
        let named = env.get("HIP_PLATFORM").map(|name| name.to_string_lossy().parse());
        let mut toolkit = match named.transpose()? {
            Some(Platform::Amd) => amd::find(&env)?.ok_or(Error::NoToolkit(Platform::Amd))?,
            Some(Platform::Nvidia) => {
                cuda::find(&env)?.ok_or(Error::NoToolkit(Platform::Nvidia))?
            }
            Some(Platform::Cpu) => Self::cpu(&env, false),
            None => match amd::find(&env)? {
                Some(toolkit) => toolkit,
                None => match cuda::find(&env) {
                    Err(Error::ImitationCuda(root)) => amd::around_imitation(&env, &root)?,
                    found => found?.unwrap_or_else(|| Self::cpu(&env, true)),
                },
            },
        };
        toolkit.variables = crate::unique(env.consulted());
        Ok(toolkit)
    }

    fn cpu(env: &Environment, by_default: bool) -> Self {
        let reason = if by_default {
            "no DTK, ROCm or CUDA toolkit was found"
        } else {
            "HIP_PLATFORM is cpu"
        };
        Self {
            kind: Kind::None,
            root: None,
            compiler: env.get("CXX").map_or("c++".into(), PathBuf::from),
            include_dirs: own_headers(Platform::Cpu),
            library_dirs: Vec::new(),
            version: None,
            reason: reason.to_owned(),
            by_default,
            variables: Vec::new(),
        }
    }
}

/// The HIP headers that this crate ships for a platform that has none of its own.
fn own_headers(platform: Platform) -> Vec<PathBuf> {
    let include = Path::new(env!("CARGO_MANIFEST_DIR")).join("include");
    vec![include.join(platform.name()), include.join("common")]
}
