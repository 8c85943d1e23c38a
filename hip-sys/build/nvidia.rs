//! Prepares the sources of the layer over CUDA.

use std::path::{Path, PathBuf};

use hip_build::{Error, Options, Result, Toolkit};

/// Lists the layer's sources, and adds to `options` what they need.
pub fn layer(toolkit: &Toolkit, options: &mut Options, out: &Path) -> Result<Vec<PathBuf>> {
    // The last folder is CUDA's; the others are hip-build's.
    let (_, own) = toolkit.include_dirs.split_last().expect("CUDA has headers");
    let mut table = String::new();
    for folder in own {
        // The files at the top wrap CUDA's own headers, for nvcc alone.
        for file in watched_files(folder)?.into_iter().filter(|it| it.parent() != Some(folder)) {
            let name = file.strip_prefix(folder).unwrap_or(&file).to_string_lossy();
            let text = std::fs::read_to_string(&file).map_err(Error::io(&file))?;
            table += &format!("{{{}, {}}},\n", literal(&name), literal(&text));
        }
    }
    crate::write(out, "rtc_headers.inc", &table)?;
    options.includes.push(out.to_owned());

    let folder = literal(&toolkit.library_dirs[0].to_string_lossy());
    let define = ("HIP_CUDA_LIBRARY_DIR".into(), Some(folder));
    options.defines.push(define);

    let mut sources = watched_files(Path::new("nvidia"))?;
    sources.retain(|file| file.extension() == Some("cpp".as_ref()));
    Ok(sources)
}

/// `text` as a C++ string.
fn literal(text: &str) -> String {
    format!("R\"hip({text})hip\"")
}

/// Every file under `folder`, in order. Cargo reruns the build script when one changes.
fn watched_files(folder: &Path) -> Result<Vec<PathBuf>> {
    println!("cargo::rerun-if-changed={}", folder.display());
    let mut files = Vec::new();
    for entry in folder.read_dir().map_err(Error::io(folder))? {
        let path = entry.map_err(Error::io(folder))?.path();
        if path.is_dir() {
            files.extend(watched_files(&path)?);
        } else {
            files.push(path);
        }
    }
    files.sort();
    Ok(files)
}
