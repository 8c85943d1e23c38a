/// Adds `amount` to each element, after a delay that would let unordered work overtake it.
fn add_slowly(values: &mut [i32], amount: i32, n: usize);
