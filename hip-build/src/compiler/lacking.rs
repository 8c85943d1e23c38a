//! Keeps the headers of an installed ROCm or DTK out of builds for the other platforms.
//!
//! The compiler would find one that we lack, such as `hip/amd_detail/amd_hip_fp16.h`, among the
//! system's, and fail deep inside it. So each gets a stand-in, which is searched after our own.

use std::path::{Path, PathBuf};
use std::{env, fs};

use crate::util::write_if_changed;
use crate::{Error, Result};

/// The folders of headers that need AMD's compiler or runtime.
const FOLDERS: [&str; 3] = ["hip", "hipcub", "rocprim"];

/// Where the stand-ins are, under the scratch folder.
pub(super) const FOLDER: &str = "lacking";

pub(crate) fn write_stand_ins(folder: &Path) -> Result<()> {
    let variables = ["CPATH", "CPLUS_INCLUDE_PATH"].map(env::var_os);
    let listed = variables.iter().flatten().flat_map(env::split_paths);
    for root in listed.chain(["/usr/local/include", "/usr/include"].map(PathBuf::from)) {
        for name in FOLDERS {
            mirror(&root, Path::new(name), folder)?;
        }
    }
    Ok(())
}

fn mirror(root: &Path, folder: &Path, to: &Path) -> Result<()> {
    // What cannot be read here is hidden from the compiler too. The depth ends a loop of links.
    let entries = root.join(folder).read_dir().ok().filter(|_| folder.iter().count() < 8);
    let Some(entries) = entries else { return Ok(()) };
    fs::create_dir_all(to.join(folder)).map_err(Error::io(to))?;
    for entry in entries.flatten() {
        let name = folder.join(entry.file_name());
        if entry.path().is_dir() {
            mirror(root, &name, to)?;
        } else {
            let text = format!(
                "#error \"<{}> exists only on the amd platform; put its use under #ifdef \
                 __HIP_PLATFORM_AMD__\"\n",
                name.display()
            );
            write_if_changed(&to.join(&name), &text)?;
        }
    }
    Ok(())
}
