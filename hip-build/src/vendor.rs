//! The vendors' libraries: where their files are, and whether their headers match our bindings.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::{Compiler, Error, Options, Platform, Result, Toolkit};

/// A library that comes with a toolkit, and that a program opens on first use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Vendor {
    /// Its name as its maker writes it, such as `rocBLAS`.
    pub name: &'static str,
    /// The platform that it serves.
    pub platform: Platform,
    header: &'static str,
    /// What to ask the system's loader for. NVIDIA's libraries carry their own runtime, so they may
    /// come from elsewhere; one of another ROCm or DTK would bring in a second runtime.
    sonames: &'static [&'static str],
}

impl Vendor {
    /// The variable that lists folders to search before the toolkit's, when the program runs.
    pub const PATH_VARIABLE: &str = "HIP_RT_LIBRARY_PATH";

    /// AMD's and DTK's BLAS.
    pub const ROCBLAS: Self = Self::amd("rocBLAS", "rocblas.h");
    /// AMD's and DTK's FFT.
    pub const HIPFFT: Self = Self::amd("hipFFT", "hipfft.h");
    /// AMD's and DTK's collectives.
    pub const RCCL: Self = Self::amd("RCCL", "rccl.h");
    /// NVIDIA's BLAS.
    pub const CUBLAS: Self =
        Self::nvidia("cuBLAS", "cublas_v2.h", &["libcublas.so.13", "libcublas.so.12"]);
    /// NVIDIA's FFT.
    pub const CUFFT: Self = Self::nvidia("cuFFT", "cufft.h", &["libcufft.so.12", "libcufft.so.11"]);
    /// NVIDIA's collectives.
    pub const NCCL: Self = Self::nvidia("NCCL", "nccl.h", &["libnccl.so.2"]);
    /// All of these.
    pub const ALL: [Self; 6] =
        [Self::ROCBLAS, Self::HIPFFT, Self::RCCL, Self::CUBLAS, Self::CUFFT, Self::NCCL];

    const fn amd(name: &'static str, header: &'static str) -> Self {
        Self { name, platform: Platform::Amd, header, sonames: &[] }
    }

    const fn nvidia(
        name: &'static str,
        header: &'static str,
        sonames: &'static [&'static str],
    ) -> Self {
        Self { name, platform: Platform::Nvidia, header, sonames }
    }

    /// The whole build script of a package that binds one library on each platform.
    ///
    /// Each library comes with its file from `hip-vendor/regenerate.sh`, whose constants must equal
    /// those of the toolkit's header, if it has that header. This also sets `cfg(platform)`, the
    /// rpath, and what `hip_vendor::library!` reads.
    ///
    /// ```no_run
    /// use hip_build::Vendor;
    ///
    /// Vendor::bind(&[(Vendor::RCCL, "src/sys/rccl.rs"), (Vendor::NCCL, "src/sys/rccl.rs")]);
    /// ```
    pub fn bind(libraries: &[(Self, &str)]) {
        println!("cargo::rustc-check-cfg=cfg(platform, values(\"amd\", \"nvidia\", \"cpu\"))");
        if crate::docs_only() {
            return println!("cargo::rustc-cfg=platform=\"cpu\"");
        }
        let compiler = Compiler::for_build_script().unwrap_or_else(|error| error.exit());
        let platform = compiler.toolkit().platform();
        println!("cargo::rustc-cfg=platform=\"{platform}\"");
        for (vendor, bindings) in libraries.iter().filter(|(vendor, _)| vendor.platform == platform)
        {
            let folders = vendor.folders(compiler.toolkit());
            let folders: Vec<_> = folders.iter().map(|folder| folder.to_string_lossy()).collect();
            println!("cargo::rustc-env=HIP_VENDOR_NAME={}", vendor.name);
            println!("cargo::rustc-env=HIP_VENDOR_FOLDERS={}", folders.join(":"));
            vendor.check(&compiler, Path::new(bindings)).unwrap_or_else(|error| error.exit());
        }
    }

    /// The folders of `toolkit` that may hold the library. DTK and ROCm before 6 also keep each
    /// library in a folder of its own.
    pub fn folders(&self, toolkit: &Toolkit) -> Vec<PathBuf> {
        let own = toolkit.root.iter().map(|root| root.join(self.stem()).join("lib"));
        let own = own.filter(|_| self.platform == Platform::Amd && !toolkit.is_system());
        toolkit.library_dirs.iter().cloned().chain(own).collect()
    }

    /// The header, in ROCm's layout or in either of the two older ones that DTK keeps.
    pub fn header(&self, toolkit: &Toolkit) -> Option<PathBuf> {
        let own = toolkit.root.iter().map(|root| root.join(self.stem()).join("include"));
        let shared = toolkit.root.iter().map(|root| root.join("include"));
        let folders = toolkit.include_dirs.iter().cloned().chain(shared).chain(own);
        let places = folders.flat_map(|folder| [folder.join(self.stem()), folder]);
        places.map(|folder| folder.join(self.header)).find(|file| file.is_file())
    }

    /// Hands the library's file to `open`, from [`PATH_VARIABLE`](Self::PATH_VARIABLE) or
    /// `folders`. A file that is found but will not open is an error, and no other is tried.
    ///
    /// # Errors
    ///
    /// A sentence that names the file, and what `open` said or where it was sought.
    pub fn open<T>(
        &self,
        folders: &[PathBuf],
        mut open: impl FnMut(&Path) -> Result<T, String>,
    ) -> Result<T, String> {
        let (name, file) = (self.name, format!("lib{}.so", self.stem()));
        let named = env::var_os(Self::PATH_VARIABLE).unwrap_or_default();
        let named = env::split_paths(&named).filter(|folder| !folder.as_os_str().is_empty());
        let folders: Vec<_> = named.chain(folders.iter().cloned()).collect();
        if let Some(path) = folders.iter().find_map(|folder| library_in(folder, &file)) {
            return open(&path)
                .map_err(|why| format!("{name} in {} will not open: {why}", path.display()));
        }
        let mut searched: Vec<_> =
            folders.iter().map(|folder| folder.display().to_string()).collect();
        for soname in self.sonames {
            match open(Path::new(soname)) {
                Ok(library) => return Ok(library),
                Err(why) => searched.push(format!("the loader's path ({why})")),
            }
        }
        Err(format!(
            "{name} is missing: there is no {file} in {}. Install it, or name its folder in {}",
            searched.join(", "),
            Self::PATH_VARIABLE
        ))
    }

    fn stem(&self) -> String {
        self.name.to_lowercase()
    }

    fn check(&self, compiler: &Compiler, bindings: &Path) -> Result<()> {
        let Some(header) = self.header(compiler.toolkit()) else { return Ok(()) };
        println!("cargo::rerun-if-changed={}", header.display());
        println!("cargo::rerun-if-changed={}", bindings.display());
        let rust = fs::read_to_string(bindings).map_err(Error::io(bindings))?;
        let out = PathBuf::from(env::var_os("OUT_DIR").ok_or(Error::NotABuildScript)?);
        let source = out.join("constants.cpp");
        fs::write(&source, assertions(&rust, self.name)).map_err(Error::io(&source))?;

        let mut command = compiler.host_command(&Options::default())?;
        for folder in header.ancestors().skip(1).take(2) {
            command.arg("-idirafter").arg(folder);
        }
        command.args(["-w", "-fsyntax-only", "-include"]).arg(header).arg(source);
        crate::run(&mut command).map(drop)
    }
}

/// `file` in `folder`, or else its highest version: a node with only run-time packages has no
/// unversioned link.
fn library_in(folder: &Path, file: &str) -> Option<PathBuf> {
    let rank = |path: &Path| match path.file_name()?.to_str()?.strip_prefix(file)? {
        "" => Some(u32::MAX),
        version => version.strip_prefix('.')?.parse().ok(),
    };
    let paths = folder.read_dir().ok()?.flatten().map(|entry| entry.path());
    let ranked = paths.filter_map(|path| Some((rank(&path)?, path)));
    ranked.filter(|(_, path)| path.is_file()).max().map(|(_, path)| path)
}

/// A `static_assert` for each `pub const NAME: Type = number;`.
fn assertions(bindings: &str, library: &str) -> String {
    let assertion = |item: &str| {
        let name = item.split_once(':')?.0;
        let value = item.split_once('=')?.1.split_once(';')?.0.trim();
        Some(format!(
            "static_assert({name} == {value}, \"{name} in the installed {library} header differs \
             from the bindings\");\n"
        ))
    };
    bindings.split("pub const ").skip(1).filter_map(assertion).collect()
}

#[cfg(test)]
mod tests;
