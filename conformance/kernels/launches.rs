/// Where a thread finds itself.
#[repr(C)]
struct Place {
    thread: [u32; 3],
    block: [u32; 3],
    block_size: [u32; 3],
    grid_size: [u32; 3],
}

/// Each thread writes its place, with x running fastest.
fn locate(places: &mut [Place]);
fn locate_by_macros(places: &mut [Place]);

const BOUND: u32 = 128;
fn bounded(out: &mut [u32]);
fn unbounded(out: &mut [u32]);

const TILE: u32 = 16;
fn transpose_tiles(from: &[i32], to: &mut [i32]);

/// Reverses each block's part through dynamic shared memory.
#[instances(<u8>, <f64>)]
fn reverse<T>(values: &mut [T], per_block: u32);

/// Sums each block's part in dynamic shared memory, and adds the block's index from static.
fn block_sums(values: &[i32], sums: &mut [i32]);
fn block_votes(flags: &[i32], out: &mut [[i32; 3]]);

fn greet(number: i32, wide: i64, real: f32);
fn require_positive(values: &[i32]);
