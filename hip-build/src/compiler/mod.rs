mod amd;
mod archive;
mod cargo;
mod cpu;
mod nvidia;
mod stamp;

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::{Error, Options, Platform, Result, Targets, Toolkit};
pub use cargo::{docs_only, link};

/// A toolkit that has been proved to work, with its targets and flags settled.
#[derive(Clone, Debug)]
pub struct Compiler {
    toolkit: Toolkit,
    targets: Targets,
    /// What this installation turned out to need for kernels.
    probed_flags: Vec<String>,
    scratch: PathBuf,
    /// Its clones share what `cc` has learnt about each compiler.
    base: cc::Build,
}

impl Compiler {
    /// Tries out `toolkit` and chooses the targets, writing only under `scratch`.
    ///
    /// It needs none of Cargo's variables and prints nothing.
    pub fn new(toolkit: Toolkit, scratch: &Path) -> Result<Self> {
        let mut compiler = Self::unprobed(toolkit, scratch);
        compiler.probe()?;
        Ok(compiler)
    }

    /// The toolkit in use.
    pub fn toolkit(&self) -> &Toolkit {
        &self.toolkit
    }

    /// What kernels are built for.
    pub fn targets(&self) -> &Targets {
        &self.targets
    }

    /// A build for plain C++17 that calls the HIP API, with the host's compiler.
    pub fn host(&self, options: &Options) -> cc::Build {
        let mut build = self.base.clone();
        build.flags(["-O2", "-fPIC"]);
        self.finish(build, options)
    }

    /// A build for HIP C++17. It is optimised and position-independent in every profile.
    pub fn kernels(&self, options: &Options) -> cc::Build {
        let mut build = self.base.clone();
        build.flag("-O3").flags(&self.probed_flags);
        match self.toolkit.platform() {
            Platform::Amd => amd::configure(build.compiler(&self.toolkit.compiler), self, options),
            Platform::Nvidia => {
                nvidia::configure(build.compiler(&self.toolkit.compiler), self, options)
            }
            Platform::Cpu => cpu::configure(build.flag("-fPIC")),
        }
        self.finish(build, options)
    }

    /// The command of [`Compiler::host`], to which files and an output can be added.
    pub fn host_command(&self, options: &Options) -> Result<Command> {
        Ok(self.host(options).try_get_compiler()?.to_command())
    }

    /// The command of [`Compiler::kernels`], to which files and an output can be added.
    ///
    /// `CXXFLAGS` and `CPPFLAGS` are meant for the host's compiler, so hipcc and nvcc do not get them.
    pub fn kernel_command(&self, options: &Options) -> Result<Command> {
        let platform = self.toolkit.platform();
        if platform == Platform::Cpu {
            // CXXFLAGS may choose a sysroot or a sanitizer, but not the optimisation.
            let mut options = options.clone();
            let flags = std::mem::take(&mut options.flags);
            let mut command = self.kernels(&options).try_get_compiler()?.to_command();
            command.args(["-O3", "-fno-fast-math"]).args(flags);
            return Ok(command);
        }
        let tool = self.kernels(options).try_get_compiler()?;
        // `cc` puts the environment's flags after the last macro, which is the platform's.
        let last = format!("-D{}", platform.define());
        let own = tool
            .args()
            .split_inclusive(|argument| *argument == *last)
            .next();
        // It also adds -Wall, which nvcc refuses.
        let own = own
            .into_iter()
            .flatten()
            .filter(|argument| platform == Platform::Amd || *argument != "-Wall");
        let mut command = Command::new(tool.path());
        command.args(own).envs(tool.get_envs());
        Ok(command)
    }

    fn unprobed(toolkit: Toolkit, scratch: &Path) -> Self {
        let mut base = cc::Build::new();
        base.cpp(true)
            .std("c++17")
            .no_default_flags(true)
            .inherit_rustflags(false);
        base.out_dir(scratch)
            .opt_level(3)
            .debug(false)
            .extra_warnings(false);
        base.cargo_metadata(false)
            .cargo_warnings(false)
            .emit_rerun_if_env_changed(false);
        if std::env::var_os("TARGET").is_none() || std::env::var_os("HOST").is_none() {
            let triple = format!("{}-unknown-linux-gnu", std::env::consts::ARCH);
            base.host(&triple).target(&triple);
        }
        let targets = Targets {
            names: Vec::new(),
            reason: String::new(),
        };
        Self {
            toolkit,
            targets,
            probed_flags: Vec::new(),
            scratch: scratch.to_owned(),
            base,
        }
    }

    fn probe(&mut self) -> Result<()> {
        match self.toolkit.platform() {
            Platform::Amd => amd::probe(self),
            Platform::Nvidia => nvidia::probe(self),
            Platform::Cpu => {
                self.targets = cpu::targets();
                Ok(())
            }
        }
    }

    fn write_probe(&self, name: &str, text: &str) -> Result<PathBuf> {
        let folder = self.scratch.join("probes");
        std::fs::create_dir_all(&folder).map_err(Error::io(&folder))?;
        let path = folder.join(name);
        std::fs::write(&path, text).map_err(Error::io(&path))?;
        Ok(path)
    }

    /// Adds the headers, the user's options and, last of all, the platform's macro.
    fn finish(&self, mut build: cc::Build, options: &Options) -> cc::Build {
        // -I outranks the CPATH that another toolkit's module may have set. Naming /usr/include
        // would upset the order of the compiler's own folders.
        let headers = self
            .toolkit
            .include_dirs
            .iter()
            .filter(|folder| *folder != Path::new("/usr/include"));
        build
            .includes(&options.includes)
            .includes(headers)
            .flags(&options.flags);
        for (name, value) in &options.defines {
            build.define(name, value.as_deref());
        }
        if self.toolkit.platform() == Platform::Nvidia {
            // CUDA 13 deprecates double4 and its kin, and HIP does not.
            build.define("__NV_NO_VECTOR_DEPRECATION_DIAG", None);
        }
        build.define(self.toolkit.platform().define(), None);
        build
    }
}
