const BLOCK: u32 = 256;
const READS: u32 = 4;
const CHUNK: u32 = 4096;

fn textbook(x: &Matrix<f32>, sums: &mut [f32], rows: usize, cols: usize, pitch: usize);
fn read_only(x: &[u32], odd: &mut [u32], packs: usize);
fn write_only(out: &mut [u32], packs: usize);
fn read_read_write(a: &[u32], b: &[u32], out: &mut [u32], packs: usize);
fn empty(a: &[f32], b: &[f32], out: &mut [f32], n: i32);
#[cpp = "empty"]
#[blocks(1)]
#[block_size(64)]
safe fn safe_empty(a: &[f32], b: &[f32], out: &mut [f32], #[len(a, b, out)] n: i32);

#[instances(<f32>, <f64>, <i32>, <f16>, <bf16>)]
fn reference<T>(
    x: &Matrix<T>,
    expected: &mut [f64],
    lines: usize,
    apart: usize,
    terms: usize,
    step: usize,
);

#[instances(<f32>, <f64>, <i64>)]
fn find_wrong<S>(sums: &[S], expected: &[f64], n: usize, tolerance: f64, first: &mut [u64]);
