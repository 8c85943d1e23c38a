//! Feature `bindgen` adds to the committed bindings, and shares their types.

use hip_sys::*;

#[test]
fn the_installed_api_agrees_with_the_shim() {
    let mut installed = 0;
    let mut shim = hipShimDeviceInfo::default();
    let attribute = hipDeviceAttribute_t::hipDeviceAttributeWarpSize;
    // SAFETY: both results are writable.
    let statuses: [hipError_t; 2] = unsafe {
        [hipDeviceGetAttribute(&mut installed, attribute, 0), hipShimGetDeviceInfo(&mut shim, 0)]
    };
    let [installed_found_a_card, shim_found_a_card] =
        statuses.map(|status| status == hipError_t::hipSuccess);
    assert_eq!(installed_found_a_card, shim_found_a_card);
    assert_eq!(installed, shim.wave_width);
}
