//! One piece of each kernel's work, on the host. The results agree bit for bit.

use crate::kernels::{LIVE, MIX, SEEDS, SLOTS, STEPS, SWEEPS, TABLE};

fn fold(hash: u32, word: u32) -> u32 {
    hash.wrapping_mul(MIX).wrapping_add(word)
}

pub fn registers(seed: u32) -> u32 {
    let (mut x, mut y) = (seed as f32 + 1.0, 1.0_f32);
    (0..STEPS).fold(seed, |hash, _| {
        x = y.mul_add(-0.1, x);
        y = x.mul_add(0.1, y);
        fold(hash, y.to_bits())
    })
}

pub fn pressure(seed: u32) -> u32 {
    let mut live = Vec::from_iter((0..LIVE).map(|i| (seed * LIVE + i).wrapping_mul(MIX)));
    for _ in 0..SWEEPS {
        for i in 0..live.len() {
            live[i] = (live[i] ^ (live[(i + 1) % live.len()] >> 7)).wrapping_mul(MIX);
        }
    }
    live.into_iter().fold(0, fold)
}

/// The words that the L1 test reads.
pub fn table() -> Vec<u32> {
    (0..TABLE).map(|i| fold(i, 1).rotate_left(i)).collect()
}

pub fn l1_cache(table: &[u32], seed: u32) -> u32 {
    (0..STEPS).map(|step| table[((seed + step * SEEDS) % TABLE) as usize]).fold(seed, fold)
}

pub fn shared_memory(seed: u32) -> u32 {
    let mut slots = Vec::from_iter((0..SLOTS).map(|slot| seed * SLOTS + slot));
    (0..STEPS).fold(seed, |hash, step| {
        let word = &mut slots[((hash >> 16) % SLOTS) as usize];
        *word = hash.wrapping_add(*word).wrapping_add(step).wrapping_mul(MIX);
        *word
    })
}
