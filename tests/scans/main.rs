//! Scans, transposes, gathers, histograms, sums by label and sorts, against exact references.

#[path = "../kernels/element.rs"]
#[allow(dead_code, reason = "the sums' tests use the rest")]
mod element;
#[path = "../kernels/exact.rs"]
mod exact;
mod gather;
mod histogram;
mod labels;
mod large;
mod placed;
mod queueing;
mod scan;
mod transpose;

use fastrand::Rng;
use hip_kernels::{Threshold, Tuning};
use hip_rt::{Device, Result, Stream};

fn stream() -> Result<Stream> {
    Device::new(0)?.stream()
}

/// The device's own thresholds or, as often, any others: no table may make a result wrong.
fn tuning(rng: &mut Rng) -> Result<Tuning> {
    let own = Tuning::of(Device::new(0)?)?;
    if rng.bool() {
        return Ok(own);
    }
    let draw = |tuning: Tuning, each: &Threshold| tuning.with(each, rng.usize(each.range.clone()));
    Tuning::THRESHOLDS.iter().try_fold(own, draw)
}

#[track_caller]
fn assert_refused(result: Result<()>, words: &str) {
    let message = result.expect_err("it was accepted").to_string();
    assert!(message.contains(words), "{message}");
}

/// Calls a generic function for each listed type, or each that can be summed.
macro_rules! each_type {
    ($check:ident: $($element:ty),*) => {{
        $($check::<$element>()?;)*
        Ok(())
    }};
    ($check:ident) => {
        $crate::each_type!($check: f32, f64, i32, i64, hip_rt::half::f16, hip_rt::half::bf16)
    };
}

use each_type;
