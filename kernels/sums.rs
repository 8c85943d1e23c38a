// What all reductions share with C++, whose headers explain it. sums.cpp exports its own
// reductions by name, for src/reduction/built_in.rs.

#[cpp = "kFewestLanes"]
const FEWEST_LANES: usize = 4;
#[cpp = "kGroup"]
const GROUP: usize = 4;
#[cpp = "kMostInputs"]
const MOST_INPUTS: usize = 4;

#[cpp = "kSum"]
const SUM: u32 = 0;
#[cpp = "kMean"]
const MEAN: u32 = 1;
#[cpp = "kVariance"]
const VARIANCE: u32 = 2;
#[cpp = "kNorm"]
const NORM: u32 = 3;
#[cpp = "kMin"]
const MIN: u32 = 4;
#[cpp = "kMax"]
const MAX: u32 = 5;
#[cpp = "kArgMin"]
const ARGMIN: u32 = 6;
#[cpp = "kArgMax"]
const ARGMAX: u32 = 7;
#[cpp = "kFold"]
const FOLD: u32 = 8;

#[repr(C)]
#[cpp = "Operand"]
struct RawOperand {
    data: *const c_void,
    row_step: usize,
    value: u64,
    column_step: u32,
}

#[repr(C)]
struct Output {
    results: *mut c_void,
    divisor: f64,
    inverse: f64,
    per_term: f64,
    statistic: u32,
    in_place: bool,
}

#[repr(C)]
struct Sizes {
    total_bytes: u32,
    neighbours: u32,
    is_light: bool,
}

#[repr(C)]
struct ShortRows {
    rows: usize,
    cols: u32,
    tile_rows: u32,
    lane_bits: u32,
    parts: [u16; MOST_INPUTS],
    streaming: bool,
}

#[repr(C)]
struct LongRows {
    rows: usize,
    cols: usize,
    lane_bits: u32,
    pieces: u32,
    piece_packs: u32,
    whole_blocks: u32,
    turns: u32,
    by_piece: bool,
    streaming: bool,
}

#[repr(C)]
struct ShortColumns {
    cols: usize,
    rows: u32,
    head: u32,
}

#[repr(C)]
struct LongColumns {
    rows: usize,
    cols: usize,
    fold: u32,
    strips: u32,
    strip_width: u32,
    pieces: u32,
    lanes: u32,
    height: u32,
    streaming: bool,
}
