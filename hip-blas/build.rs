//! Checks the bindings against the toolkit's header.

use hip_build::Vendor;

fn main() {
    Vendor::bind(&[(Vendor::ROCBLAS, "src/sys/rocblas.rs"), (Vendor::CUBLAS, "src/sys/cublas.rs")]);
}
