//! The `cpu` platform's headers, for compiling where this package's files are absent.

use crate::compiler::lacking::write_stand_ins;
use crate::{Error, Result};
use std::fs;
use std::path::Path;

/// Makes `folder` the one include folder that a source needs.
pub fn write_headers(folder: &Path) -> Result<()> {
    write_stand_ins(folder)?;
    for (name, text) in HEADERS {
        let path = folder.join(name);
        fs::create_dir_all(path.parent().unwrap_or(folder)).map_err(Error::io(folder))?;
        fs::write(&path, text).map_err(Error::io(&path))?;
    }
    Ok(())
}

macro_rules! embed {
    ($($folder:literal { $($name:literal)* })*) => {
        &[$($(($name, include_str!(concat!("../../include/", $folder, "/", $name)))),*),*]
    };
}

/// Each header's name, as `#include` spells it, and its text.
pub const HEADERS: &[(&str, &str)] = embed! {
    "common" {
        "hip/detail/conveniences.h"
        "hip/detail/launch_macros.h"
        "hip/detail/min_max.h"
        "hip/detail/nontemporal.h"
        "hip/detail/overloads.h"
        "hip/detail/statuses.h"
        "hip/detail/types.h"
        "hip/detail/vector_operators.h"
        "hip/hip_bfloat16.h"
        "hip/hip_runtime_api.h"
        "hip/hip_version.h"
        "hip/hiprtc.h"
        "hip/detail/volumes.h"
        "hip/driver_types.h"
        "hip/hip_complex.h"
        "hip/hip_ext.h"
        "hip/hip_hcc.h"
        "hip/library_types.h"
        // Each of these only says that it is lacking.
        "hip/channel_descriptor.h"
        "hip/hip_deprecated.h"
        "hip/hip_ext_ocp.h"
        "hip/hip_fp4.h"
        "hip/hip_fp6.h"
        "hip/hip_fp8.h"
        "hip/hip_gl_interop.h"
        "hip/hip_math_constants.h"
        "hip/hip_profile.h"
        "hip/hip_texture_types.h"
        "hip/linker_types.h"
        "hip/surface_types.h"
        "hip/texture_types.h"
    }
    "cpu" {
        "hip/cpu_detail/abi.h"
        "hip/cpu_detail/assert.h"
        "hip/cpu_detail/atomics.h"
        "hip/cpu_detail/card_macros.h"
        "hip/cpu_detail/checks.h"
        "hip/cpu_detail/checks_abi.h"
        "hip/cpu_detail/collectives.h"
        "hip/cpu_detail/float16.h"
        "hip/cpu_detail/hooks.h"
        "hip/cpu_detail/intrinsics.h"
        "hip/cpu_detail/kernel.h"
        "hip/cpu_detail/math.h"
        "hip/cpu_detail/mode.h"
        "hip/cpu_detail/thread.h"
        "hip/cpu_detail/vectors.h"
        "hip/device_functions.h"
        "hip/hip_bf16.h"
        "hip/hip_common.h"
        "hip/hip_cooperative_groups.h"
        "hip/hip_fp16.h"
        "hip/hip_runtime.h"
        "hip/hip_vector_types.h"
        "hip/math_functions.h"
        "hipcub/hipcub.hpp"
    }
};

#[cfg(test)]
mod tests {
    use std::path::{Path, PathBuf};

    fn files(path: PathBuf) -> Vec<PathBuf> {
        match path.read_dir() {
            Ok(entries) => entries.flat_map(|e| files(e.unwrap().path())).collect(),
            Err(_) => vec![path],
        }
    }

    #[test]
    fn every_header_is_embedded() {
        for folder in ["include/common", "include/cpu"] {
            let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join(folder);
            for file in files(folder.clone()) {
                let name = file.strip_prefix(&folder).unwrap().to_str().unwrap();
                let listed = super::HEADERS.iter().any(|(known, _)| *known == name);
                assert!(listed, "add {name} to HEADERS");
            }
        }
    }
}
