//! Runtimes that fail, abort, hang or give wrong results.

use crate::site::Site;

#[test]
fn comgr_is_not_found() {
    let mut site = Site::healthy();
    site.fault("comgr");
    site.finds("comgr", "run", "load comgr library error", "env.sh");
}

#[test]
fn attributes_have_other_numbers() {
    for (fault, cause) in
        [("unknown-attribute", "hipErrorInvalidValue"), ("other-attribute", "65536")]
    {
        let mut site = Site::healthy();
        site.fault(fault).finds("mixed-headers", "run", cause, "headers");
    }
}

#[test]
fn a_warning_of_launch_bounds_counts_though_the_results_are_right() {
    let mut site = Site::healthy();
    site.fault("bounds");
    site.finds("launch-bounds", "run", "(1024, 1, 1)", "__launch_bounds__");
}

#[test]
fn a_fault_is_pinned_on_its_card() {
    let mut site = Site::healthy();
    let report = site.fault("vm-fault").finds("memory-fault", "run", "card 1", "driver");
    assert_eq!(report["cards"][0]["probe_passed"], true);
    assert_eq!(report["cards"][1]["probe_passed"], false);
}

#[test]
fn an_abort_for_lack_of_code_names_the_target() {
    let mut site = Site::healthy();
    site.env("GPU_TARGETS", "gfx906").fault("no-code");
    site.finds("wrong-target", "run", "built for gfx906", "GPU_TARGETS=gfx928 ");
}

#[test]
fn a_wrong_result() {
    let mut site = Site::healthy();
    site.fault("lost-thread");
    site.finds("probe-failed", "run", "element 1023 is 0", "another node");
}

#[test]
fn the_driver_is_too_old() {
    let mut site = Site::healthy();
    site.fault("old-driver");
    site.finds("old-driver", "run", "hipGetDeviceCount", "no newer");
}

#[test]
fn the_card_is_full() {
    let mut site = Site::healthy();
    site.fault("full").finds("card-busy", "run", "hipMalloc", "hy-smi");
}

#[test]
fn a_hang_ends_at_the_time_limit() {
    let mut site = Site::healthy();
    site.fault("hang").arg("--timeout=1");
    site.finds("hang", "run", "listing the cards", "--timeout");
}

#[test]
fn no_folder_for_the_probes() {
    let mut site = Site::healthy();
    site.env("TMPDIR", site.path("absent"));
    site.finds("unchecked", "run", "absent", "TMPDIR");
}
