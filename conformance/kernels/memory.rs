/// One target for each atomic operation.
#[repr(C)]
#[derive(Default)]
struct Tally {
    wide_sum: u64,
    wide_max: u64,
    double_sum: f64,
    float_sum: f32,
    sum: i32,
    difference: i32,
    min: i32,
    max: i32,
    and_bits: u32,
    or_bits: u32,
    xor_bits: u32,
    wrapping_up: u32,
    wrapping_down: u32,
    product: u32,
    last: i32,
}

const WRAP: u32 = 36;

/// Folds each thread's value into every field, and keeps what it displaced from `last`.
fn tally(values: &[i32], totals: &mut [Tally], displaced: &mut [i32]);

const BINS: usize = 16;
fn histogram(values: &[u32], n: usize, bins: &mut [u32]);

/// The last block to finish adds up what the others wrote.
fn sum_by_last_block(partial: &mut [u32], tickets: &mut [u32], out: &mut [u32]);

static table: [i32; 10];
static calls: u32;
static unused_constant: [i32; 10];
static unused_global: [f64; 3];
#[cpp = "model::weights"]
static WEIGHTS: [[f32; 3]; 2];

/// Copies `table` out, and counts its threads in `calls`.
fn read_table(out: &mut [i32]);
fn double_weights();
