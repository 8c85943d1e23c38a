use hip_build::{Platform, Toolkit};

use crate::package::Package;

pub fn only_amd_gets_an_installed_header() {
    let package = Package::new(&[
        ("a.rs", ""),
        ("a.cpp", "#include <hip/amd_detail/inner.h>"),
        ("rocm/hip/amd_detail/inner.h", ""),
    ]);
    let output = package.command(&["a.rs"]).env("CPATH", "rocm").output().unwrap();
    let message = String::from_utf8(output.stderr).unwrap();
    let is_amd = Toolkit::find().unwrap().platform() == Platform::Amd;
    assert_eq!(output.status.success(), is_amd, "{message}");
    let line = "<hip/amd_detail/inner.h> exists only on the amd platform";
    assert!(is_amd || message.contains(line), "{message}");
}
