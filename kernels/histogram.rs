// The kernel of histogram.cpp, which explains the plan.

#[repr(C)]
struct HistogramPlan {
    low: f64,
    high: f64,
    width: f64,
    per_width: f64,
    len: usize,
    bins: u32,
    copies: u32,
}

#[instances(<f32>, <f64>, <i32>, <i64>, <f16>, <bf16>)]
fn histogram<T>(values: &[T], counts: &mut [u64], plan: HistogramPlan);
