/// Writes the `rows` x `cols` cells of `to` from `from`, which is one cell larger on every side.
fn jacobi(from: &Matrix<f32>, to: &mut Matrix<f32>, rows: usize, cols: usize, pitch: usize);
