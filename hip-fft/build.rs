//! Checks the bindings against the toolkit's header.

use hip_build::Vendor;

fn main() {
    Vendor::bind(&[(Vendor::HIPFFT, "src/sys/hipfft.rs"), (Vendor::CUFFT, "src/sys/cufft.rs")]);
}
