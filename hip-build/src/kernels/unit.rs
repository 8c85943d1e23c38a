//! Takes declaration files through their steps: read, generate, compile.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::{env, fs, io};

use super::linkage::Linkage;
use super::{Kernels, SOURCE_EXTENSIONS, cpp, hip_kernels, parse, rust};
use crate::util::write_if_changed;
use crate::{Compiler, Error, Result, docs_only, in_parallel};

pub fn build(all: &[Kernels]) -> Result<()> {
    let out_dir = PathBuf::from(env::var_os("OUT_DIR").ok_or(Error::NotABuildScript)?);
    if docs_only() {
        return all.iter().try_for_each(|each| generate(each, &out_dir, false).map(drop));
    }
    let units = all.iter().map(|each| generate(each, &out_dir, true));
    let units = units.collect::<Result<Vec<_>>>()?;
    let compiler = compiler()?;
    let archives = in_parallel(&units, |unit| {
        compiler.kernel_archive(&unit.library, &unit.sources, &unit.kernels.options).map(drop)
    });
    println!("cargo::rustc-link-search=native={}", out_dir.display());
    archives.into_iter().collect()
}

/// What is left to compile for one declaration file.
struct Unit<'a> {
    kernels: &'a Kernels,
    library: String,
    sources: Vec<PathBuf>,
}

/// A build script probes the toolkit once, however often it calls `compile`.
fn compiler() -> Result<&'static Compiler> {
    static COMPILER: OnceLock<Compiler> = OnceLock::new();
    if let Some(compiler) = COMPILER.get() {
        return Ok(compiler);
    }
    let compiler = Compiler::for_build_script()?;
    Ok(COMPILER.get_or_init(|| compiler))
}

fn generate<'a>(kernels: &'a Kernels, out_dir: &Path, linked: bool) -> Result<Unit<'a>> {
    let path = &kernels.declarations;
    let shown = text(path)?;
    println!("cargo::rerun-if-changed={shown}");
    if path.extension().is_some_and(|own| SOURCE_EXTENSIONS.iter().any(|it| own == *it)) {
        return Err(refuse(path, "`Kernels::new` takes the `.rs` file that declares the kernels"));
    }
    let declared = fs::read_to_string(path).map_err(Error::io(path))?;
    let variables = &|name: &str| env::var(name).ok();
    let all = parse::parse(&declared, variables).map_err(|error| {
        let mut start = error.span().start();
        // An error at the end of the file has an empty span, at the file's start.
        if start == error.span().end() {
            let lines = declared.trim_end().lines();
            start.line = lines.clone().count().max(1);
            start.column = lines.last().map_or(0, |line| line.chars().count());
        }
        Error::Declaration {
            place: format!("{shown}:{}:{}", start.line, start.column + 1),
            message: error.to_string(),
        }
    })?;

    let rust_file = claim(path, out_dir)?;
    let linkage = Linkage::new(&rust_file);
    write_if_changed(&rust_file, &rust::generate(&all, &linkage, linked))?;
    let cpp_file = out_dir.join(format!("{}.cpp", linkage.library));
    let source = include_operand(&existing(&kernels.source)?)?;
    let folder = hip_kernels::headers(variables).unwrap_or_default();
    let headers = cpp::headers(&all.functions).map(|name| include_operand(&folder.join(name)));
    let headers = headers.collect::<Result<Vec<_>>>()?;
    write_if_changed(&cpp_file, &cpp::generate(&all, &headers, &source, shown, &linkage))?;

    let files = kernels.files.iter().map(|file| existing(file));
    let sources = std::iter::once(Ok(cpp_file)).chain(files).collect::<Result<_>>()?;
    Ok(Unit { kernels, library: linkage.library, sources })
}

/// Chooses the generated Rust file's path, which no other declaration file may have.
fn claim(declarations: &Path, out_dir: &Path) -> Result<PathBuf> {
    static CLAIMED: Mutex<BTreeMap<PathBuf, PathBuf>> = Mutex::new(BTreeMap::new());
    let mut name = declarations.file_stem().unwrap_or_default().to_owned();
    name.push(".rs");
    let generated = out_dir.join(name);
    if generated == declarations {
        return Err(refuse(declarations, "the generated code would replace it: use a subfolder"));
    }
    let mut claimed = CLAIMED.lock().unwrap_or_else(PoisonError::into_inner);
    match claimed.insert(generated.clone(), declarations.to_owned()) {
        None => Ok(generated),
        Some(other) => Err(refuse(
            declarations,
            &format!("`include_kernels!` could not tell it from {}: rename one", other.display()),
        )),
    }
}

/// An absolute path, which no compiler takes for a flag or looks up elsewhere.
fn existing(file: &Path) -> Result<PathBuf> {
    let absolute = fs::metadata(file).and_then(|_| std::path::absolute(file));
    text(&absolute.map_err(Error::io(file))?).map(PathBuf::from)
}

/// `#include` knows no escapes, only two kinds of delimiter.
fn include_operand(source: &Path) -> Result<String> {
    match text(source)? {
        path if !path.contains('"') => Ok(format!("\"{path}\"")),
        path if !path.contains('>') => Ok(format!("<{path}>")),
        _ => Err(refuse(source, "C++ cannot include a path that has both `\"` and `>`")),
    }
}

/// Cargo reads a build script's output as lines of UTF-8.
fn text(path: &Path) -> Result<&str> {
    let text = path.to_str().filter(|text| !text.contains(['\n', '\r']));
    text.ok_or_else(|| refuse(path, "cargo cannot watch a path that is not one line of UTF-8"))
}

fn refuse(path: &Path, why: &str) -> Error {
    Error::io(path)(io::Error::new(io::ErrorKind::InvalidInput, why))
}
