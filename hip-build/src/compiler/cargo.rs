//! What a build script tells Cargo, and what it learns from the build scripts before it.

use std::env;
use std::path::{Path, PathBuf};

use super::{Compiler, amd, nvidia};
use crate::{Error, Platform, Result, Targets, Toolkit};

/// The variables that change what the host's compiler does.
const HOST_VARIABLES: &[&str] = &["CXX", "CXXFLAGS", "CPPFLAGS", "CXXSTDLIB"];

/// Joins a list into one value of build script metadata.
const SEPARATOR: &str = "\x1f";

/// Whether this build is for docs.rs, which has no toolkit.
pub fn docs_only() -> bool {
    println!("cargo::rerun-if-env-changed=DOCS_RS");
    env::var_os("DOCS_RS").is_some()
}

/// Gives this package's binaries and tests an rpath to the toolkit's libraries.
///
/// Compiling kernels does the same. On `amd` so does depending on hip-rt-sys, however indirectly.
///
/// ```no_run
/// hip_build::link();
/// ```
pub fn link() {
    if !docs_only() {
        Compiler::for_build_script().unwrap_or_else(|error| error.exit());
    }
}

impl Compiler {
    /// Finds the toolkit for a build script, sets the package's rpath, and tells Cargo which
    /// settings to watch.
    ///
    /// A package that depends on hip-rt or hip-rt-sys takes over their targets, so that all the
    /// kernels of a binary agree.
    pub fn for_build_script() -> Result<Self> {
        let scratch = PathBuf::from(env::var_os("OUT_DIR").ok_or(Error::NotABuildScript)?);
        let mut compiler = Self::unprobed(Toolkit::find()?, &scratch)?;
        compiler.watch_settings();
        if !compiler.inherit()? {
            compiler.probe()?;
        }
        compiler.publish();
        compiler.set_rpath();
        Ok(compiler)
    }

    /// The toolkit's library folders, less those that the system searches anyway.
    pub fn library_dirs(&self) -> impl Iterator<Item = &Path> {
        let system = self.toolkit.is_system();
        self.toolkit.library_dirs.iter().map(PathBuf::as_path).filter(move |_| !system)
    }

    /// The environment variables that affect a compilation.
    pub(super) fn variables(&self) -> Vec<&str> {
        let variables = match self.toolkit.platform() {
            Platform::Amd => amd::VARIABLES,
            Platform::Nvidia => nvidia::VARIABLES,
            Platform::Cpu => &[],
        };
        [&self.toolkit.variables, HOST_VARIABLES, variables].concat()
    }

    fn watch_settings(&self) {
        for name in self.variables() {
            println!("cargo::rerun-if-env-changed={name}");
        }
        if self.toolkit.root.is_some() {
            println!("cargo::rerun-if-changed={}", self.toolkit.compiler.display());
        }
    }

    fn root_name(&self) -> String {
        self.toolkit.root.as_deref().unwrap_or(Path::new("none")).display().to_string()
    }

    /// Takes over what the build script of a direct dependency probed, if there is one.
    fn inherit(&mut self) -> Result<bool> {
        let read = |key| {
            ["HIP_RT", "HIP"].iter().find_map(|links| env::var(format!("DEP_{links}_{key}")).ok())
        };
        let list = |value: String| value.split_terminator(SEPARATOR).map(str::to_owned).collect();
        let (Some(root), Some(targets), Some(flags)) =
            (read("TOOLKIT"), read("TARGETS"), read("FLAGS"))
        else {
            return Ok(false);
        };
        if root != self.root_name() {
            return Err(Error::ToolkitChanged { before: root, now: self.root_name() });
        }
        self.targets =
            Targets { names: list(targets), reason: "hip-rt-sys was built for these".into() };
        self.probed_flags = list(flags);
        Ok(true)
    }

    /// Cargo hands these to the direct dependents of a package that has a `links` key.
    fn publish(&self) {
        if env::var_os("CARGO_MANIFEST_LINKS").is_some() {
            println!("cargo::metadata=toolkit={}", self.root_name());
            println!("cargo::metadata=targets={}", self.targets.names.join(SEPARATOR));
            println!("cargo::metadata=flags={}", self.probed_flags.join(SEPARATOR));
        }
    }

    /// The arguments for the linking compiler that let a binary find the toolkit's libraries.
    pub fn rpath_arguments(&self) -> Vec<String> {
        let folders = self.library_dirs();
        let mut options: Vec<_> =
            folders.map(|folder| format!("-rpath={}", folder.display())).collect();
        // DT_RPATH, unlike DT_RUNPATH, also serves the libraries that the runtime loads, and
        // outranks an LD_LIBRARY_PATH that names a toolkit with another ABI.
        if !options.is_empty() {
            options.push("--disable-new-dtags".to_owned());
        }
        let pass = |option| ["-Xlinker".to_owned(), option];
        options.into_iter().flat_map(pass).collect()
    }

    /// Gives the rpath to every package that depends on this one, however indirectly.
    ///
    /// Cargo passes link arguments on to none of them, but search folders to all. The linking
    /// compiler replaces a word `@FILE` with the words in that file, so the "folder" named here
    /// turns into a real one followed by the arguments.
    pub fn pass_rpath_on(&self) -> Result<()> {
        let Some(folder) = self.library_dirs().next() else { return Ok(()) };
        let words = [vec![folder.display().to_string()], self.rpath_arguments()].concat();
        let escape = |word: &String| word.replace('\\', r"\\").replace('"', r#"\""#);
        let lines: Vec<_> = words.iter().map(|word| format!("\"{}\"\n", escape(word))).collect();
        let file = self.scratch.join("rpath-arguments");
        crate::util::write_if_changed(&file, &lines.concat())?;
        println!("cargo::rustc-link-search=native=@{}", file.display());
        Ok(())
    }

    fn set_rpath(&self) {
        for argument in self.rpath_arguments() {
            println!("cargo::rustc-link-arg={argument}");
        }
    }
}
