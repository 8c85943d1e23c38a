// The kernels of library.cpp. Their headers explain the constants.

#[cpp = "kBlock"]
const BLOCK: u32 = 256;
#[cpp = "kBatch"]
const BATCH: u32 = 4;

#[instances(<f32>, <f64>, <i32>, <i64>, <f16>, <bf16>)]
fn fill<T>(out: &mut [T], n: usize, value: T);

#[instances(<f32>, <f64>, <i32>, <i64>, <f16>, <bf16>)]
fn fill_uniform<T>(out: &mut [T], n: usize, state: u64, first_index: u64);

#[instances(<f32>, <f64>, <i32>, <i64>, <f16>, <bf16>)]
fn add<T>(a: &[T], b: &[T], out: &mut [T], n: usize);
