//! What the doctor says when all is well.

use serde_json::json;

use crate::site::Site;

#[test]
fn json_describes_the_toolkit_and_the_cards() {
    let mut site = Site::healthy();
    let report = site.env("ROCR_VISIBLE_DEVICES", "2,3").finds_nothing();
    assert_eq!(report["platform"], "amd");
    assert_eq!(report["toolkit"], "dtk");
    assert_eq!(report["root"], json!(site.path("dtk")));
    assert_eq!(report["reason"], "DTKROOT is set");
    assert_eq!(report["version"], "DTK-26.04-rc4");
    assert_eq!(report["targets"], json!(["gfx906", "gfx928"]));
    assert_eq!(report["runtime"], json!(site.path("dtk/lib/libgalaxyhip.so.5")));
    assert_eq!(report["variables"], json!({"ROCR_VISIBLE_DEVICES": "2,3"}));
    let nodes = report["nodes"].as_array().unwrap();
    let nodes: Vec<_> = nodes.iter().map(|node| &node["path"]).collect();
    assert_eq!(nodes, ["/dev/kfd", "/dev/dri/renderD128"]);
    let card = json!({
        "name": "K100_AI",
        "target": "gfx928:sramecc+:xnack-",
        "compute_units": 120,
        "wave_width": 64,
        "memory": 64_u64 << 30,
        "probe_passed": true,
    });
    assert_eq!(report["cards"], json!([card, card]));
}

#[test]
fn text_gives_the_facts_and_each_cure() {
    let output = Site::healthy().fault("vm-fault").output();
    let text = String::from_utf8(output.stdout).unwrap();
    assert_eq!(output.status.code(), Some(1));
    for words in [
        "Toolkit    dtk\n",
        "/dev/kfd (mode 0",
        "64 GiB: the probe passed",
        "64 GiB: the probe failed",
        "Stops a run [memory-fault]: the probe on card 1",
        "\n  Cure: ",
    ] {
        assert!(text.contains(words), "{words:?} is not in:\n{text}");
    }
}

#[test]
fn a_login_node_is_fit_to_build() {
    let report = Site::login().arg("--build-only").finds_nothing();
    assert_eq!(report["probe_compiled"], true);
}

#[test]
fn cpu_needs_no_toolkit_and_no_card() {
    let report = Site::login().env("HIP_PLATFORM", "cpu").finds_nothing();
    assert_eq!(report["platform"], "cpu");
    assert_eq!(report["toolkit"], "none");
    assert_eq!(report["root"], json!(null));
    assert_eq!(report["probe_compiled"], true);
}
