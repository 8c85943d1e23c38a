const SAMPLES: usize = 1_000_000;

static samples: [f32; SAMPLES];

/// Counts the samples that differ from `step` times their index. It is not `safe`, since
/// its arguments cannot show that no other stream is writing the samples.
#[threads(SAMPLES)]
fn count_wrong(step: f32, #[len = 1] wrong: &mut [u32]);
