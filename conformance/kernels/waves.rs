/// What one lane got from each shuffle of `1000 + threadIdx.x`.
#[repr(C)]
struct Shuffled {
    from_lane: i32,
    up: i32,
    down: i32,
    butterfly: i32,
}

#[repr(C)]
struct Votes {
    ballot: u64,
    any: i32,
    all: i32,
}

fn wave_width(out: &mut [i32]);

/// A `width` of 0 leaves that argument of the shuffles out.
fn shuffle(step: i32, width: i32, out: &mut [Shuffled]);

/// Gives every lane the sum over its wave.
#[instances(<u32>, <i64>, <f32>, <f64>)]
fn wave_sums<T>(values: &mut [T]);

fn vote(flags: &[i32], out: &mut [Votes]);

/// Only the threads below `n` stay for the ballot.
fn vote_after_return(n: u32, out: &mut [u64]);

/// Takes one ballot among the odd lanes, and one after an `atomicMax` on a float.
fn vote_after_divergence(most: &mut [f32], out: &mut [u64]);

/// Counts a wave's lanes after loops round `atomicCAS`: the odd ones in a branch, and then all.
fn sum_after_swapping(counter: &mut [u32], whole: &mut [i32], odd: &mut [i32]);

/// Reverses the threads' indices within each wave, through volatile memory, after such a loop.
fn exchange_after_swapping(counter: &mut [u32], out: &mut [u32]);

/// The same, where the exchange does not come straight after the loop.
#[instances(<0>, <1>, <2>)]
fn exchange_later<const PATH: i32>(counter: &mut [u32], turns: i32, out: &mut [u32]);

/// Counts a wave's lanes after each has added to two counters a different number of times.
fn vote_after_adding(counter: &mut [u32], lanes: &mut [i32]);

/// Running sums of ones in a wave.
fn count_up(counts: &mut [i32]);
