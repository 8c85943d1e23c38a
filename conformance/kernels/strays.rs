fn poke(x: &mut [i32], index: i32);
fn poke_input(x: &[i32]);
