/// Adds the element that has the block's number.
#[blocks(sum.len())]
#[block_size(1)]
safe fn add_by_block(#[len = sum.len()] a: &[i32], #[len = sum.len()] b: &[i32], sum: &mut [i32]);

/// Adds any number of elements, with eight threads.
#[blocks(2)]
#[block_size(4)]
safe fn add_grid_stride(a: &[i32], b: &[i32], sum: &mut [i32], #[len(a, b, sum)] n: usize);
