mod amd;
mod archive;
mod cargo;
mod command;
mod cpu;
pub(crate) mod lacking;
mod nvidia;
mod stamp;

use std::path::{Path, PathBuf};

use crate::{Error, Platform, Result, Targets, Toolkit};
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
        let mut compiler = Self::unprobed(toolkit, scratch)?;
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

    fn unprobed(toolkit: Toolkit, scratch: &Path) -> Result<Self> {
        if toolkit.platform() != Platform::Amd {
            lacking::write_stand_ins(&scratch.join(lacking::FOLDER))?;
        }
        let mut base = cc::Build::new();
        base.cpp(true).std("c++17").no_default_flags(true).inherit_rustflags(false);
        base.out_dir(scratch).opt_level(3).debug(false).extra_warnings(false);
        base.cargo_metadata(false).cargo_warnings(false).emit_rerun_if_env_changed(false);
        if std::env::var_os("TARGET").is_none() || std::env::var_os("HOST").is_none() {
            let triple = format!("{}-unknown-linux-gnu", std::env::consts::ARCH);
            base.host(&triple).target(&triple);
        }
        let targets = Targets { names: Vec::new(), reason: String::new() };
        Ok(Self { toolkit, targets, probed_flags: Vec::new(), scratch: scratch.to_owned(), base })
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
}
