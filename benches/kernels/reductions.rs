// The function and the kernel of reductions.cpp.

#[operations(sum)]
safe fn gap(a: f32, b: f32) -> f32;

#[repr(C)]
struct Summary {
    sum: f64,
    squares: f64,
    products: f64,
    gaps: f64,
    max: f64,
    argmax: usize,
}

#[instances(<f32>, <f64>, <i32>, <f16>)]
fn summarize<T>(a: &[T], a_step: usize, b: &[T], b_step: usize, len: usize, shares: &mut [Summary]);
