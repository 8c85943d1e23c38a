// The kernels of library.cpp. Their headers explain the constants and the plans.

#[cpp = "kBlock"]
const BLOCK: u32 = 256;
#[cpp = "kBatch"]
const BATCH: u32 = 4;
#[cpp = "kFewestLanes"]
const FEWEST_LANES: u32 = 4;

#[instances(<f32>, <f64>, <i32>, <i64>, <f16>, <bf16>)]
fn fill<T>(out: &mut [T], n: usize, value: T);

#[instances(<f32>, <f64>, <i32>, <i64>, <f16>, <bf16>)]
fn fill_uniform<T>(out: &mut [T], n: usize, state: u64, first_index: u64);

#[instances(<f32>, <f64>, <i32>, <i64>, <f16>, <bf16>)]
fn add<T>(a: &[T], b: &[T], out: &mut [T], n: usize);

#[repr(C)]
struct ShortRows {
    rows: usize,
    cols: u32,
    pitch: u32,
    tile_rows: u32,
    streaming: bool,
}

#[instances(<f32, f32>, <f64, f64>, <i32, i64>, <i64, i64>, <f16, f32>, <bf16, f32>)]
fn sum_short_rows<T, S>(
    x: Option<&Matrix<T>>,
    in_place: Option<&mut Matrix<T>>,
    sums: &mut [S],
    plan: ShortRows,
);

#[repr(C)]
struct LongRows {
    rows: usize,
    cols: usize,
    pitch: usize,
    lane_bits: u32,
    pieces: u32,
    piece_packs: u32,
    streaming: bool,
}

#[instances(<f32, f32>, <f64, f64>, <i32, i64>, <i64, i64>, <f16, f32>, <bf16, f32>)]
fn sum_long_rows<T, S>(
    x: Option<&Matrix<T>>,
    in_place: Option<&mut Matrix<T>>,
    sums: &mut [S],
    plan: LongRows,
    partials: Option<&mut [u64]>,
    tickets: Option<&mut [u32]>,
);

#[repr(C)]
struct ShortColumns {
    cols: usize,
    pitch: usize,
    rows: u32,
}

#[instances(<f32, f32>, <f64, f64>, <i32, i64>, <i64, i64>, <f16, f32>, <bf16, f32>)]
fn sum_short_columns<T, S>(
    x: Option<&Matrix<T>>,
    in_place: Option<&mut Matrix<T>>,
    sums: &mut [S],
    plan: ShortColumns,
);

#[repr(C)]
struct LongColumns {
    rows: usize,
    cols: usize,
    pitch: usize,
    fold: u32,
    strips: u32,
    strip_width: u32,
    pieces: u32,
    lanes: u32,
    height: u32,
    streaming: bool,
}

#[instances(<f32, f32>, <f64, f64>, <i32, i64>, <i64, i64>, <f16, f32>, <bf16, f32>)]
fn sum_long_columns<T, S>(
    x: Option<&Matrix<T>>,
    in_place: Option<&mut Matrix<T>>,
    sums: &mut [S],
    plan: LongColumns,
    partials: Option<&mut [u64]>,
    tickets: Option<&mut [u32]>,
);
