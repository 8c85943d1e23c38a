//! Made-up input, and the right output for it.

use std::array;

use crate::{FRAME, PASSES, Raw, Signal};

/// The value of each raw sample.
pub fn table() -> [f32; 256] {
    array::from_fn(|raw| 1.0 + (raw as f32).sqrt())
}

/// Frames that all differ.
pub fn frames(count: usize) -> Vec<Raw> {
    (0..count).map(|frame| array::from_fn(|at| ((at * at + frame * 31) % 251) as u8)).collect()
}

/// [`filter`](crate::filter) on the host. It adds in the kernel's order, so the bits are the same.
pub fn filter(raw: &Raw) -> Signal {
    let table = table();
    let smooth = |from: Signal, _| {
        array::from_fn(|i| {
            0.25 * (from[(i + FRAME - 1) % FRAME] + from[(i + 1) % FRAME] + 2.0 * from[i])
        })
    };
    (0..PASSES).fold(raw.map(|sample| table[usize::from(sample)]), smooth)
}
