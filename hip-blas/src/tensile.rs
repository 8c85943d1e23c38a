//! Tells beforehand whether rocBLAS has kernels for a card. Without them, its first gemm aborts.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use walkdir::WalkDir;

/// The variable that names rocBLAS's folder of kernels.
pub const VARIABLE: &str = "ROCBLAS_TENSILE_LIBPATH";

/// Refuses `target` if kernels are found and all are for other cards. Distributions and DTK name
/// the folders in many ways, so a layout that is not recognised passes.
pub fn check(library: &Path, named: Option<PathBuf>, target: &str) -> Result<(), String> {
    let folders = match named {
        Some(folder) if !folder.is_dir() => {
            return Err(format!(
                "{VARIABLE} is {folder:?}, which is no folder: correct or unset it"
            ));
        }
        Some(folder) => vec![folder],
        None => {
            let files = [library.to_owned()].into_iter().chain(library.canonicalize());
            let places = ["rocblas", "library"];
            files.flat_map(|file| places.map(|place| file.with_file_name(place))).collect()
        }
    };
    let (mut others, mut holder) = (BTreeSet::new(), None);
    for folder in &folders {
        for entry in WalkDir::new(folder).follow_links(true).max_depth(4).into_iter().flatten() {
            let name = entry.file_name().to_string_lossy();
            if !name.starts_with("TensileLibrary") && !name.starts_with("Kernels") {
                continue;
            }
            for word in name.split(|letter: char| !letter.is_ascii_alphanumeric()) {
                if word == target || word == "generic" {
                    return Ok(());
                }
                if word.starts_with("gfx") {
                    others.insert(word.to_owned());
                    holder = Some(folder);
                }
            }
        }
    }
    let Some(folder) = holder else { return Ok(()) };
    Err(format!(
        "rocBLAS has no code for {target}: {} holds only {}. Use a toolkit that supports this card, \
         or set {VARIABLE} to a folder with its Tensile files",
        folder.display(),
        Vec::from_iter(others).join(", ")
    ))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn verdict(files: &[&str], named: Option<&str>, target: &str) -> Result<(), String> {
        let root = tempfile::tempdir().unwrap();
        for file in files.iter().map(|file| root.path().join(file)) {
            fs::create_dir_all(file.parent().unwrap()).unwrap();
            fs::write(file, "").unwrap();
        }
        check(&root.path().join("librocblas.so"), named.map(|name| root.path().join(name)), target)
    }

    #[test]
    fn each_layout_admits_its_cards_and_no_other() {
        for file in [
            "rocblas/library/TensileLibrary_lazy_gfx906.dat",
            "rocblas/2.47.0/library/TensileLibrary_gfx906.dat",
            "rocblas/library_dcu2/TensileLibrary_gfx906.co",
            "rocblas/library/gfx906/TensileLibrary_lazy_gfx906.dat",
            "library/Kernels.so-000-gfx906-xnack-.hsaco",
        ] {
            assert_eq!(verdict(&[file], None, "gfx906"), Ok(()));
            let message = verdict(&[file], None, "gfx90").unwrap_err();
            assert!(message.contains("no code for gfx90:") && message.contains("only gfx906."));
        }
    }

    #[test]
    fn what_is_not_recognised_passes() {
        assert_eq!(verdict(&[], None, "gfx936"), Ok(()));
        assert_eq!(verdict(&["rocblas/library_gpu5/TensileLibrary.dat"], None, "gfx936"), Ok(()));
        let generic = ["rocblas/library/TensileLibrary_lazy_gfx9-generic.dat"];
        assert_eq!(verdict(&generic, None, "gfx906"), Ok(()));
    }

    #[test]
    fn the_variable_replaces_the_usual_folders() {
        let files = ["rocblas/library/TensileLibrary_gfx906.dat", "own/TensileLibrary_gfx928.dat"];
        assert_eq!(verdict(&files, Some("own"), "gfx928"), Ok(()));
        assert!(verdict(&files, Some("own"), "gfx906").unwrap_err().contains("only gfx928"));
        assert!(verdict(&files, Some("gone"), "gfx906").unwrap_err().contains(VARIABLE));
    }
}
