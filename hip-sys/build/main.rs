//! Checks the bindings against the installed headers, compiles the shim and links the platform.

mod abi;
#[cfg(feature = "bindgen")]
mod generate;
mod nvidia;
mod optional;

use std::path::{Path, PathBuf};

use hip_build::{Compiler, Error, Kind, Options, Platform, Result};
use optional::Runtime;

const SHIM: [&str; 3] = ["shim/device.cpp", "shim/kernel.cpp", "shim/profiler.cpp"];

fn main() {
    build().unwrap_or_else(|error| error.exit());
}

fn build() -> Result<()> {
    println!("cargo::rustc-check-cfg=cfg(platform, values(\"amd\", \"nvidia\", \"cpu\"))");
    let out = PathBuf::from(std::env::var_os("OUT_DIR").ok_or(Error::NotABuildScript)?);
    if hip_build::docs_only() {
        write(&out, "installed.rs", "")?;
        return describe(&out, Kind::Rocm, &[], false);
    }
    let compiler = Compiler::for_build_script()?;
    let toolkit = compiler.toolkit();
    let platform = toolkit.platform();
    if platform == Platform::Cpu && !cfg!(feature = "cpu") {
        return Err(Error::CpuLeftOut(toolkit.reason.clone()));
    }
    describe(&out, toolkit.kind, &compiler.targets().names, toolkit.by_default)?;

    let mut options = Options { includes: vec!["shim".into()], ..Options::default() };
    if toolkit.include_dirs.iter().any(|folder| folder.join("hip/hiprtc.h").is_file()) {
        options.defines.push(("HIP_SHIM_HAS_HIPRTC".into(), None));
    }
    let bindings =
        syn::parse_file(include_str!("../src/bindings.rs")).expect("bindgen writes valid Rust");
    #[cfg(feature = "bindgen")]
    generate::write(toolkit, &options, &bindings, &out)
        .map_err(|error| Error::io("shim/bindings.h")(std::io::Error::other(error.to_string())))?;

    let mut sources = SHIM.map(PathBuf::from).to_vec();
    let mut runtime = Runtime::default();
    match platform {
        Platform::Amd => {
            compiler.pass_rpath_on()?;
            runtime = Runtime::probe(&compiler, &options, &out)?;
            sources.push(write(&out, "stand_ins.cpp", &runtime.stand_ins())?);
        }
        Platform::Nvidia => {
            sources.extend(nvidia::layer(toolkit, &mut options, &out)?);
            runtime.libraries = vec!["static:-bundle=cudart_static", "rt", "pthread"];
        }
        Platform::Cpu => {}
    }
    sources.push(write(&out, "abi.cpp", &abi::check(&bindings, &runtime.absent))?);
    compiler.compile_host("hip_shim", &sources, &options)?;

    for folder in compiler.library_dirs() {
        println!("cargo::rustc-link-search=native={}", folder.display());
    }
    for library in runtime.libraries.iter().chain(&["dl"]) {
        println!("cargo::rustc-link-lib={library}");
    }
    Ok(())
}

/// Hands the facts of this build to the library.
fn describe(out: &Path, kind: Kind, targets: &[String], by_default: bool) -> Result<()> {
    let (platform, is_dtk) = (kind.platform(), kind == Kind::Dtk);
    println!("cargo::rustc-cfg=platform=\"{platform}\"");
    let variable = platform.targets_variable();
    let facts = format!("(\"{platform}\", &{targets:?}, {variable:?}, {by_default}, {is_dtk})");
    write(out, "facts.rs", &facts).map(drop)
}

fn write(out: &Path, name: &str, text: &str) -> Result<PathBuf> {
    let path = out.join(name);
    std::fs::write(&path, text).map_err(Error::io(&path))?;
    Ok(path)
}
