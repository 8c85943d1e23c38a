//! Chooses the library, and checks the bindings against its header.

use hip_build::Vendor;

fn main() {
    Vendor::bind(&[(Vendor::RCCL, "src/sys/rccl.rs"), (Vendor::NCCL, "src/sys/rccl.rs")]);
}
