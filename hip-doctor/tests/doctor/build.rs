//! Problems that stop a build.

use serde_json::json;

use crate::site::Site;

#[test]
fn a_misspelt_platform() {
    let mut site = Site::healthy();
    site.env("HIP_PLATFORM", "dcu");
    site.finds("toolkit", "build", "\"dcu\"", "amd, nvidia or cpu");
}

#[test]
fn a_toolkit_without_headers_is_still_named() {
    let mut site = Site::healthy();
    std::fs::remove_file(site.path("dtk/include")).unwrap();
    let report = site.finds("toolkit", "build", "hip_runtime_api.h", "DTKROOT");
    assert_eq!(report["toolkit"], "dtk");
    assert_eq!(report["root"], json!(site.path("dtk")));
    assert_eq!(report["nodes"][0]["path"], "/dev/kfd");
}

#[test]
fn rocm_path_names_only_the_driver() {
    let mut site = Site::healthy();
    site.write("dtk/.hyhal/lib/libhsa-runtime64.so", "");
    site.env("ROCM_PATH", site.path("dtk/.hyhal")).env("DTKROOT", "");
    site.finds("toolkit", "build", "hipcc", "DTKROOT");
}

#[test]
fn gcc_without_headers_is_worked_around() {
    Site::healthy().fault("gcc-without-headers").finds_nothing();
}

#[test]
fn no_cxx_headers_at_all() {
    let mut site = Site::healthy();
    site.fault("no-cxx-headers");
    site.finds("compiler", "build", "'cmath' file not found", "g++");
}

#[test]
fn gcc_is_too_new() {
    let mut site = Site::healthy();
    site.fault("new-gcc");
    site.finds("compiler", "build", "/c++/16/", "older GCC");
}

#[test]
fn a_target_without_a_device_library() {
    let mut site = Site::healthy();
    site.env("GPU_TARGETS", "gfx906,gfx90a");
    site.finds("target", "build", "device library for gfx90a", "GPU_TARGETS");
}

#[test]
fn no_host_compiler() {
    let mut site = Site::healthy();
    site.env("CXX", site.path("absent-g++"));
    site.finds("compiler", "build", "absent-g++", "CXX");
}
