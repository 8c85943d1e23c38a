// The kernel of gather.cpp, which explains the plan.

#[cpp = "kGatherWords"]
const GATHER_WORDS: u32 = 1024;

#[repr(C, align(16))]
struct WideWord {
    low: u64,
    high: u64,
}

#[repr(C)]
struct GatherPlan {
    len: usize,
    cols: usize,
    in_pitch: usize,
    out_pitch: usize,
    limit: u64,
    fallback: [u64; 2],
    wide: bool,
}

#[instances(<u8>, <u16>, <u32>, <u64>, <WideWord>)]
fn gather_rows<Word>(x: &Matrix<Word>, indices: &[u32], out: &mut Matrix<Word>, plan: GatherPlan);
