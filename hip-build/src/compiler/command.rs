//! The command lines of the compilers.

use std::io;
use std::path::Path;
use std::process::Command;

use super::{Compiler, amd, cpu, lacking, nvidia};
use crate::{Error, Options, Platform, Result};

/// Overrides an `-flto` in `CXXFLAGS`: Rust's linker cannot read the objects that it makes.
const NO_LTO: &str = "-fno-lto";

impl Compiler {
    /// A command for plain C++17 that calls the HIP API. Files and an output can be added to it.
    pub fn host_command(&self, options: &Options) -> Result<Command> {
        let mut command =
            self.build(options).flags(["-O2", "-fPIC"]).try_get_compiler()?.to_command();
        command.arg(NO_LTO);
        if self.toolkit.is_system() {
            // A compiler with its own sysroot, such as conda's, does not look there by itself.
            command.args(["-idirafter", "/usr/include"]);
        }
        command.args(define_flags(options)).args(&options.flags);
        Ok(command)
    }

    /// A command for HIP C++17, optimised and position-independent in every profile. Files and an
    /// output can be added to it.
    ///
    /// `CXXFLAGS` and `CPPFLAGS` are meant for the host's compiler: hipcc and nvcc do not get them.
    pub fn kernel_command(&self, options: &Options) -> Result<Command> {
        let mut build = self.build(options);
        build.flags(&self.probed_flags);
        let mut defines = define_flags(options);
        let mut command = match self.toolkit.platform() {
            Platform::Amd => {
                refuse_shell_characters(&self.scratch)?;
                amd::configure(&mut build, self, options);
                let mut command = self.device_command(build)?;
                amd::set_environment(&mut command, &self.toolkit);
                command
            }
            Platform::Nvidia => {
                let folders = options.includes.iter().chain([&self.scratch]);
                folders.map(AsRef::as_ref).try_for_each(refuse_shell_characters)?;
                nvidia::configure(&mut build, self, options);
                defines = nvidia::define_flags(self, options)?;
                self.device_command(build)?
            }
            Platform::Cpu => {
                cpu::configure(build.flag("-fPIC"), options);
                let mut command = build.try_get_compiler()?.to_command();
                // CXXFLAGS may choose a sysroot or a sanitizer, but not the arithmetic.
                command.args(["-fno-fast-math", NO_LTO]);
                command
            }
        };
        command.arg("-O3").args(defines).args(&options.flags);
        Ok(command)
    }

    /// What every compilation has: the headers, and last the platform's macro.
    fn build(&self, options: &Options) -> cc::Build {
        // -I outranks the CPATH that another toolkit's module may have set. Naming /usr/include
        // would upset the order of the compiler's own folders.
        let headers =
            self.toolkit.include_dirs.iter().filter(|folder| *folder != Path::new("/usr/include"));
        let mut build = self.base.clone();
        // CUDA's folder must stay behind hip-build's, which wrap its headers.
        let is_toolkits = |folder: &Path| {
            let real = folder.canonicalize().ok();
            real.is_some()
                && self.toolkit.include_dirs.iter().any(|it| it.canonicalize().ok() == real)
        };
        build.includes(options.includes.iter().filter(|it| !is_toolkits(it))).includes(headers);
        if self.toolkit.platform() != Platform::Amd {
            build.include(self.scratch.join(lacking::FOLDER));
        }
        if self.toolkit.platform() == Platform::Nvidia {
            // CUDA 13 deprecates double4 and its kin, and HIP does not.
            build.define("__NV_NO_VECTOR_DEPRECATION_DIAG", None);
        }
        build.define(self.toolkit.platform().define(), None);
        build
    }

    /// The command of `build` for hipcc or nvcc, less what `cc` adds for a host's compiler: -Wall,
    /// and the environment's flags, which follow the last macro.
    fn device_command(&self, mut build: cc::Build) -> Result<Command> {
        let tool = build.compiler(&self.toolkit.compiler).try_get_compiler()?;
        let last = format!("-D{}", self.toolkit.platform().define());
        let own = tool.args().split_inclusive(|argument| *argument == *last).take(1).flatten();
        let mut command = Command::new(tool.path());
        command.args(own.filter(|argument| *argument != "-Wall")).envs(tool.get_envs());
        Ok(command)
    }
}

fn define_flags(options: &Options) -> Vec<String> {
    let flag = |(name, value): &(String, Option<String>)| {
        format!("-D{name}={}", value.as_deref().unwrap_or("1"))
    };
    options.defines.iter().map(flag).collect()
}

/// nvcc hands every path to a shell inside double quotes, and hipcc does so with its output's.
pub(super) fn refuse_shell_characters(path: &Path) -> Result<()> {
    if path.to_string_lossy().contains(['$', '`', '"', '\\']) {
        let why = "the GPU compiler misreads a path that holds any of $ ` \" \\: rename it";
        return Err(Error::io(path)(io::Error::new(io::ErrorKind::InvalidInput, why)));
    }
    Ok(())
}
