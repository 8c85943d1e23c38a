/// Looks each sample up in `table`.
#[threads(n)]
safe fn calibrate(
    raw: &[u8],
    #[len = 256] table: &[f32],
    signal: &mut [f32],
    #[len(raw, signal)] n: usize,
);

/// Averages each sample with its neighbours.
#[threads(n)]
safe fn smooth(from: &[f32], to: &mut [f32], #[len(from, to)] n: usize);
