/// Writes each argument, converted to `f64`.
fn scalars(
    a: i8,
    b: u8,
    c: i16,
    d: u16,
    e: i32,
    f: u32,
    g: i64,
    h: u64,
    i: usize,
    j: f32,
    k: f64,
    flag: bool,
    mode: i32,
    out: &mut [f64],
);

#[repr(C)]
struct Interval {
    low: f32,
    high: f32,
}

/// A struct with padding, an array, another struct and a pointer.
#[repr(C)]
struct Settings {
    enabled: bool,
    scale: f64,
    offsets: [i16; 3],
    #[cpp = "bounds"]
    interval: Interval,
    source: *const f32,
}

/// Scales, shifts and clamps three elements of `settings.source`.
fn apply(tag: u8, settings: Settings, out: &mut [f32]);
fn widths(intervals: &[Interval], out: &mut [f32]);

/// Adds one to each element, and `bias` if it is given.
fn increment(values: &mut [i32], bias: Option<&[i32]>, old: Option<&mut [i32]>, n: usize);
fn transpose(from: &Matrix<i32>, from_pitch: usize, to: &mut Matrix<i32>, to_pitch: usize);
fn set_bytes(bytes: *mut c_void, value: u8);

fn scale_f16(factor: f16, values: &mut [f16]);
fn scale_bf16(factor: bf16, values: &mut [bf16]);
fn add_pairs(x: &[[f16; 2]], y: &mut [[f16; 2]]);

/// Computes `values[i] * factor + shift`, lane by lane.
fn scale_vectors(values: &mut [[f32; 4]], factor: f32, shift: [f32; 4]);
fn rotate_vectors(triples: &mut [[i32; 3]], bytes: &mut [[u8; 4]], pairs: &mut [[f64; 2]]);

#[instances(<f32, f64>, <i32, i64>, <f16, f32>)]
#[cpp = "reduce::total"]
fn total<T, S>(values: &[T], n: usize, out: &mut [S]);

const STEP: i32 = 3;

#[instances(<STEP, false>, <-2, true>)]
fn count<const BY: i32, const BACKWARDS: bool>(out: &mut [i32]);

#[cpp = "static_cast<void (*)(float*)>(size_of_element)"]
fn size_of_f32(out: &mut [f32]);
#[cpp = "static_cast<void (*)(double*)>(size_of_element)"]
fn size_of_f64(out: &mut [f64]);

fn internal(out: &mut [i32]);
fn unnamed_namespace(out: &mut [i32]);
fn unmangled(out: &mut [i32]);
