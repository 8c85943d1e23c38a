//! Compiles a user's kernels and generates their launch functions.

// Without the feature, only rustdoc reads this module: a user's `cargo doc` documents the build of
// this crate that hip-cpu links, and not the one that build scripts use.
#[cfg(feature = "kernels")]
mod cpp;
#[cfg(feature = "kernels")]
mod declarations;
#[cfg(feature = "kernels")]
mod hip_kernels;
#[cfg(feature = "kernels")]
mod linkage;
#[cfg(feature = "kernels")]
mod parameter;
#[cfg(feature = "kernels")]
mod parse;
#[cfg(feature = "kernels")]
mod rust;
#[cfg(feature = "kernels")]
mod types;
#[cfg(feature = "kernels")]
mod unit;

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use crate::Options;

/// What a source beside its declarations may end in, in order of preference.
const SOURCE_EXTENSIONS: [&str; 4] = ["cpp", "hip", "cu", "cc"];

/// Builds the kernels of one declaration file, from a build script.
///
/// The declaration file gives each kernel's signature in Rust syntax:
///
/// ```text
/// #[threads(n)]
/// safe fn saxpy(a: f32, x: &[f32], y: &mut [f32], #[len(x, y)] n: usize);
/// ```
///
/// [`compile`](Self::compile) checks it against the C++ source, compiles that source, and
/// generates the launch functions that `hip_rt::include_kernels!("saxpy")` brings in.
///
/// ```no_run
/// hip_build::Kernels::new("kernels/saxpy.rs")
///     .define("TILE", "16")
///     .include("vendor/include")
///     .compile();
/// ```
///
/// Relative paths start at the package's root.
#[derive(Clone, Debug)]
#[must_use = "nothing happens until `compile` is called"]
pub struct Kernels {
    declarations: PathBuf,
    source: PathBuf,
    files: Vec<PathBuf>,
    options: Options,
}

impl Kernels {
    /// Starts from a declaration file. Its name without `.rs` is what `include_kernels!` takes,
    /// and the source is the first `.cpp`, `.hip`, `.cu` or `.cc` file of that name beside it.
    pub fn new(declarations: impl AsRef<Path>) -> Self {
        let declarations = declarations.as_ref();
        let sources = SOURCE_EXTENSIONS.map(|it| declarations.with_extension(it));
        Self {
            declarations: declarations.to_owned(),
            source: sources.iter().find(|it| it.exists()).unwrap_or(&sources[0]).clone(),
            files: Vec::new(),
            options: Options::default(),
        }
    }

    /// Names the file that defines the declared kernels. It is HIP C++, whatever its extension.
    pub fn source(mut self, path: impl AsRef<Path>) -> Self {
        self.source = path.as_ref().to_owned();
        self
    }

    /// Compiles and links one more file, such as C++ host functions that launch kernels.
    pub fn file(mut self, path: impl AsRef<Path>) -> Self {
        self.files.push(path.as_ref().to_owned());
        self
    }

    /// Passes one argument to the compiler, after hip-build's own. Check
    /// [`Toolkit::platform`](crate::Toolkit::platform) first if only one compiler knows it.
    pub fn flag(mut self, flag: impl Into<OsString>) -> Self {
        self.options.flags.push(flag.into());
        self
    }

    /// Defines a macro: `define("TILE", "16")`, or `define("CHECKED", None)`.
    pub fn define<'a>(mut self, name: &str, value: impl Into<Option<&'a str>>) -> Self {
        let value = value.into().map(str::to_owned);
        self.options.defines.push((name.to_owned(), value));
        self
    }

    /// Adds a folder to the search for headers.
    pub fn include(mut self, folder: impl AsRef<Path>) -> Self {
        self.options.includes.push(folder.as_ref().to_owned());
        self
    }

    /// Lets device code call functions and use variables that another [`file`](Self::file) defines.
    pub fn relocatable(mut self, relocatable: bool) -> Self {
        self.options.relocatable = relocatable;
        self
    }

    /// Turns the `cpu` platform's checks of each load and store on or off. They find races, accesses
    /// outside a buffer or a view, and reads of unwritten memory. They are on by default, and
    /// make kernels several times slower. Other platforms have none.
    pub fn cpu_checks(mut self, checks: bool) -> Self {
        self.options.defines.retain(|(name, _)| name != "HIP_CPU_CHECKS");
        self.define("HIP_CPU_CHECKS", if checks { "1" } else { "0" })
    }

    /// Generates and compiles whatever is out of date.
    ///
    /// On failure it prints the cause and ends the build script.
    pub fn compile(self) {
        Self::compile_all([self]);
    }

    /// Does the same for several declaration files, as many at a time as cargo has jobs.
    pub fn compile_all(all: impl IntoIterator<Item = Self>) {
        if let Err(error) = unit::build(&Vec::from_iter(all)) {
            error.exit();
        }
    }
}
