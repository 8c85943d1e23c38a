//! The reasons for which a runtime sees no card.

use crate::site::Site;

fn add_pci_device(site: &Site, vendor: &str, class: &str) {
    site.write("sys/bus/pci/devices/0000:04:00.0/vendor", vendor);
    site.write("sys/bus/pci/devices/0000:04:00.0/class", class);
}

#[test]
fn a_login_node_with_a_hygon_cpu() {
    let mut site = Site::login();
    add_pci_device(&site, "0x1d94\n", "0x060000\n");
    site.finds("no-card", "run", "has no card", "--build-only");
}

#[test]
fn a_card_without_its_driver() {
    let mut site = Site::login();
    add_pci_device(&site, "0x1d94\n", "0x0b4000\n");
    site.finds("no-driver", "run", "/dev/kfd", "driver");
}

#[test]
fn the_card_is_of_the_other_vendor() {
    let mut site = Site::login();
    site.write("dev/nvidiactl", "");
    site.finds("other-vendor", "run", "nvidia", "HIP_PLATFORM=nvidia");
}

#[test]
fn a_job_without_gres() {
    let mut site = Site::healthy();
    site.fault("no-device").env("SLURM_JOB_ID", "4711");
    site.finds("no-gres", "run", "4711", "--gres=dcu:1");
}

#[test]
fn a_node_that_does_not_open() {
    for node in ["dev/kfd", "dev/dri/renderD128"] {
        let mut site = Site::healthy();
        // Not even root can open a folder for writing.
        std::fs::remove_file(site.path(node)).unwrap();
        std::fs::create_dir(site.path(node)).unwrap();
        site.fault("no-device").finds("node-closed", "run", node, "group");
    }
}

#[test]
fn stacked_variables_hide_every_card() {
    let mut site = Site::healthy();
    site.env("ROCR_VISIBLE_DEVICES", "2,3").env("HIP_VISIBLE_DEVICES", "2,3");
    site.fault("no-device");
    site.finds("stacked-variables", "run", "number 2", "unset HIP_VISIBLE_DEVICES");
}

#[test]
fn stacked_variables_hide_some_cards() {
    let mut site = Site::healthy();
    site.env("ROCR_VISIBLE_DEVICES", "1,2,3").env("CUDA_VISIBLE_DEVICES", "1,2,3");
    site.finds("stacked-variables", "nothing", "number 3", "unset CUDA_VISIBLE_DEVICES");
}

#[test]
fn variables_that_agree_are_no_problem() {
    let mut site = Site::healthy();
    site.env("ROCR_VISIBLE_DEVICES", "2,3").env("HIP_VISIBLE_DEVICES", "0,1");
    site.env("CUDA_VISIBLE_DEVICES", "2,3").finds_nothing();
}

#[test]
fn an_empty_list_of_visible_cards() {
    let mut site = Site::healthy();
    site.env("CUDA_VISIBLE_DEVICES", "").fault("no-device");
    site.finds("hidden-cards", "run", "CUDA_VISIBLE_DEVICES=\"\"", "unset");
}

#[test]
fn a_driver_that_the_runtime_does_not_know() {
    let mut site = Site::healthy();
    site.fault("no-device").finds("no-card", "run", "driver is loaded", "DTK");
}

#[test]
fn an_odd_status_is_put_down_to_the_driver_only_if_that_is_absent() {
    Site::login().fault("odd-status").finds("no-card", "run", "has no card", "--build-only");
    Site::healthy().fault("odd-status").finds("probe-failed", "run", "InvalidValue", "driver");
}
