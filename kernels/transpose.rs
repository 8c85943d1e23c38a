// The kernel of transpose.cpp, which explains the plan.

#[cpp = "kFewRuns"]
const FEW_RUNS: u32 = 16;

#[repr(C, align(16))]
struct WideWord {
    low: u64,
    high: u64,
}

#[repr(C)]
struct TransposePlan {
    rows: usize,
    cols: usize,
    in_pitch: usize,
    out_pitch: usize,
    words: u32,
    tile_rows: u32,
    tile_cols: u32,
    tile_pitch: u32,
    tiles_down: u32,
    tiles_across: u32,
    slack: u32,
    down_first: bool,
}

#[instances(<u8>, <u16>, <u32>, <u64>, <WideWord>)]
fn transpose<Word>(x: &Matrix<Word>, out: &mut Matrix<Word>, plan: TransposePlan);
