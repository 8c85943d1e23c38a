/// Writes the cells of `to` from `from`, which is one cell larger on every side.
#[threads(cols, rows.min(65536))]
#[block_size(cols.min(64).max(1), 4)]
safe fn jacobi(
    #[rows = rows + 2]
    #[cols = cols + 2]
    from: &Matrix<f32>,
    to: &mut Matrix<f32>,
    #[rows(to)] rows: usize,
    #[cols(to)] cols: usize,
    #[pitch(from, to)] pitch: usize,
);
