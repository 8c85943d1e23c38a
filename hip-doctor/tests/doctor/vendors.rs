//! The BLAS, FFT and collectives libraries.

use serde_json::json;

use crate::site::Site;

const FILES: [&str; 3] =
    ["dtk/lib/librocblas.so", "dtk/hipfft/lib/libhipfft.so", "dtk/lib/librccl.so.1"];

#[test]
fn each_library_is_found_and_called() {
    let mut site = Site::healthy();
    let report = site.vendor_libraries(&FILES).finds_nothing();
    for (index, name) in ["rocBLAS", "hipFFT", "RCCL"].into_iter().enumerate() {
        let file = site.path(FILES[index]);
        let expected = json!({"name": name, "file": file, "error": null, "call_passed": true});
        assert_eq!(report["libraries"][index], expected);
    }
}

#[test]
fn a_login_node_lists_what_is_missing_or_broken() {
    let mut site = Site::login();
    site.write(FILES[1], "no library");
    let output = site.vendor_libraries(&FILES[..1]).arg("--build-only").output();
    let text = String::from_utf8(output.stdout).unwrap();
    let expected = ["librocblas.so: opens\n", "libhipfft.so will not open", "no librccl.so in /"];
    assert!(output.status.success() && expected.iter().all(|words| text.contains(words)), "{text}");
}

#[test]
fn a_failed_call_is_a_warning() {
    for (index, (fault, cause, cure)) in [
        ("tensile", "Cannot read TensileLibrary.dat", "ROCBLAS_TENSILE_LIBPATH"),
        ("fft", "wrong result: 0, not -2", "another node"),
        ("rccl", "ncclCommInitAll gave status 2", "NCCL_DEBUG"),
    ]
    .into_iter()
    .enumerate()
    {
        let mut site = Site::healthy();
        let report =
            site.vendor_libraries(&FILES).fault(fault).finds("library", "nothing", cause, cure);
        let passed = (0..3).map(|at| report["libraries"][at]["call_passed"] == true);
        assert!(passed.eq((0..3).map(|at| at != index)), "{report:#}");
    }
}
