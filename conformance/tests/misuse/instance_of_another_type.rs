//! A safe launch trusts its instances, so safe code cannot add one.

use hip_conformance::declarations::square;

#[derive(Clone, Copy)]
struct Small;

impl square::Instance<Small> for () {
    fn kernel() -> &'static hip_rt::Kernel {
        square::kernel::<f64>()
    }
}

fn main() {}
