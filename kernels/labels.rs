// The kernels of labels.cpp and label_order.hpp, which explain the constants and the plans.

#[cpp = "kDigitBits"]
const DIGIT_BITS: u32 = 9;
#[cpp = "kChunk"]
const CHUNK: u32 = 2048;
#[cpp = "kPartialWords"]
const PARTIAL_WORDS: u32 = 4;

#[repr(C)]
struct SortPass {
    rows: u32,
    labels: u32,
    shift: u32,
    digits: u32,
    chunks: u32,
    wide: bool,
}

fn count_digits(source: &[u32], counts: &mut [i32], pass: SortPass);
fn place_entries(source: &[u32], offsets: &[i64], sorted: &mut [u64], pass: SortPass);
fn find_starts(sorted: &[u64], starts: &mut [i64], rows: u32, labels: u32);

#[repr(C)]
struct LabelPlan {
    cols: usize,
    pitch: usize,
    sums_pitch: usize,
    starts_step: usize,
    labels: u32,
    piece_rows: u32,
    places: u32,
    strips: u32,
    lane_bits: u32,
    packed: bool,
}

#[instances(<f32, f32>, <f64, f64>, <i32, i64>, <i64, i64>, <f16, f32>, <bf16, f32>)]
fn sum_pieces<T, S>(
    matrix: &Matrix<T>,
    sorted: &[u64],
    starts: &[i64],
    partials: &mut [u64],
    plan: LabelPlan,
);

#[instances(<f32>, <f64>, <i64>)]
fn sum_labels<S>(
    partials: &[u64],
    starts: &[i64],
    sums: &mut Matrix<S>,
    counts: &mut [u64],
    plan: LabelPlan,
);
