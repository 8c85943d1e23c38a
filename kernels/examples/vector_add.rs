/// Adds the element that has the block's number.
fn add_by_block(a: &[i32], b: &[i32], sum: &mut [i32]);

/// Adds `n` elements, on a grid of any size.
fn add_grid_stride(a: &[i32], b: &[i32], sum: &mut [i32], n: usize);
