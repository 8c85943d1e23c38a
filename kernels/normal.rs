#[instances(<f32>, <f64>, <f16>, <bf16>)]
fn fill_normal<T>(out: &mut [T], #[len(out)] n: usize, state: u64, first_index: u64);

/// An element that can be a normal random number: `f32`, `f64`, `f16` or `bf16`.
trait Normal: fill_normal {}
