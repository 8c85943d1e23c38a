/// Adds `amount` to each element, after a delay that would let unordered work overtake it.
fn add_slowly(values: &mut [i32], amount: i32, n: usize);

/// These two add up device variables and functions that have the same names in two files.
fn sum_own_names(sum: &mut [i32]);
fn sum_library_names(sum: &mut [i32]);
