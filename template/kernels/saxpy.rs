// `safe` is your promise about the C++: here, that each thread touches only its own element.

/// Adds `a * x[i]` to `y[i]` for each `i` below `n`, one element a thread.
#[threads(n)]
safe fn saxpy(a: f32, x: &[f32], y: &mut [f32], #[len(x, y)] n: usize);
