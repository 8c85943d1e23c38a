// The kernels of library.cpp. Their headers explain the constants.

#[cpp = "kBlock"]
const BLOCK: u32 = 256;
#[cpp = "kBatch"]
const BATCH: u32 = 4;
#[cpp = "kStripBlocks"]
const STRIP_BLOCKS: usize = 64;

#[repr(C)]
struct MapPlan {
    rows: usize,
    cols: usize,
    pitch: usize,
    span: usize,
    len: usize,
    reciprocal: u64,
    lead: u32,
    boundary_mask: u32,
    period: u32,
    period_reciprocal: u32,
    strips: u32,
    by_rows: bool,
}

#[operations(map)]
#[instances(<u8>, <u16>, <u32>, <u64>)]
safe fn same<T>(value: T) -> T;

#[operations(map)]
#[instances(<f32>, <f64>, <i32>, <i64>, <f16>, <bf16>)]
safe fn plus<T>(a: T, b: T) -> T;

#[instances(<f32>, <f64>, <i32>, <i64>, <f16>, <bf16>)]
fn fill_uniform<T>(out: &mut [T], #[len(out)] n: usize, state: u64, first_index: u64);

/// A part of an element that is being filled in.
trait Word: same {}

/// Seals `Summable`, and carries generic callers to the instances of the kernels.
trait Compiled: plus + fill_uniform {}
