//! Programs that load no HIP runtime, or the wrong one.

use serde_json::json;

use crate::site::Site;

#[test]
fn a_program_without_an_rpath_needs_the_module() {
    let mut site = Site::healthy();
    site.program("dtk/lib", &[]);
    site.finds("missing-library", "run", "libgalaxyhip.so.5", "load the module");
}

#[test]
fn a_program_with_an_rpath_does_not() {
    let mut site = Site::healthy();
    site.program("dtk/lib", &["-Wl,-rpath,$ORIGIN/dtk/lib"]);
    let runtime = site.path("dtk/lib/libgalaxyhip.so.5");
    assert_eq!(site.finds_nothing()["program_runtime"], json!(runtime));
}

#[test]
fn a_program_that_loads_rocm_on_a_dcu_node() {
    let mut site = Site::healthy();
    site.runtime("rocm", "libamdhip64.so.6", &[]);
    site.program("rocm", &["-Wl,-rpath,$ORIGIN/rocm"]);
    site.finds("other-toolkit", "run", "rocm/libamdhip64.so.6", "rebuild");
}

#[test]
fn a_program_that_needs_newer_symbols() {
    let mut site = Site::healthy();
    for (folder, version) in [("new", "hip_6.0"), ("old", "hip_4.2")] {
        site.write("versions", &format!("{version} {{ global: *; }};"));
        site.runtime(folder, "libamdhip64.so.6", &["-Wl,--version-script=versions"]);
    }
    site.program("new", &["-Wl,-rpath,$ORIGIN/old"]);
    site.finds("other-toolkit", "run", "hip_6.0' not found", "rebuild");
}

#[test]
fn another_runtime_is_preloaded() {
    let mut site = Site::healthy();
    site.runtime("rocm", "libamdhip64.so.6", &[]);
    site.env("LD_PRELOAD", site.path("rocm/libamdhip64.so.6"));
    site.finds("other-toolkit", "run", "a new build loads", "LD_PRELOAD");
}

#[test]
fn the_program_does_not_exist() {
    let mut site = Site::healthy();
    site.arg("--program=-absent");
    site.finds("unchecked", "run", "-absent", "program");
}
