/// Adds `a * x[i]` to `y[i]` for each `i` below `n`, one element a thread.
fn saxpy(a: f32, x: &[f32], y: &mut [f32], n: usize);
