// The kernel of scan.cpp, which explains the plan.

#[cpp = "kLevels"]
const LEVELS: u32 = 8;
#[cpp = "kNodeWords"]
const NODE_WORDS: u32 = 4;

#[repr(C)]
struct ScanPlan {
    len: usize,
    cols: usize,
    in_gap: usize,
    out_gap: usize,
    tiles: u32,
    packs: u32,
    tile_len: u32,
    ahead: u32,
    exclusive: bool,
}

#[instances(<f32, f32>, <f64, f64>, <i32, i64>, <i64, i64>, <f16, f32>, <bf16, f32>)]
fn scan_rows<T, S>(x: &Matrix<T>, out: &mut Matrix<S>, plan: ScanPlan, scratch: Option<&mut [u64]>);
