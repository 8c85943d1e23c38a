const SAMPLES: usize = 1_000_000;

static samples: [f32; SAMPLES];

/// Counts the samples that differ from `step` times their index.
fn count_wrong(step: f32, wrong: &mut [u32]);
