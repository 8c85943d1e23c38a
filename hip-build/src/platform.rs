use std::fmt;
use std::str::FromStr;

use crate::{Error, Result};

/// The runtime behind the HIP API, as `HIP_PLATFORM` names it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Platform {
    /// ROCm or Hygon DTK.
    Amd,
    /// A layer over the CUDA runtime.
    Nvidia,
    /// hip-cpu.
    Cpu,
}

impl Platform {
    /// The value of `HIP_PLATFORM` that selects this platform.
    pub fn name(self) -> &'static str {
        match self {
            Self::Amd => "amd",
            Self::Nvidia => "nvidia",
            Self::Cpu => "cpu",
        }
    }

    /// The environment variable that lists the targets to build.
    pub fn targets_variable(self) -> &'static str {
        match self {
            Self::Amd | Self::Cpu => "GPU_TARGETS",
            Self::Nvidia => "CUDAARCHS",
        }
    }

    /// The preprocessor macro that is defined on this platform.
    pub fn define(self) -> &'static str {
        match self {
            Self::Amd => "__HIP_PLATFORM_AMD__",
            Self::Nvidia => "__HIP_PLATFORM_NVIDIA__",
            Self::Cpu => "__HIP_PLATFORM_CPU__",
        }
    }
}

impl FromStr for Platform {
    type Err = Error;

    /// Also accepts `hcc` and `nvcc`, which old environment modules still set.
    fn from_str(name: &str) -> Result<Self> {
        match name {
            "amd" | "hcc" => Ok(Self::Amd),
            "nvidia" | "nvcc" => Ok(Self::Nvidia),
            "cpu" => Ok(Self::Cpu),
            _ => Err(Error::UnknownPlatform(name.to_owned())),
        }
    }
}

impl fmt::Display for Platform {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
