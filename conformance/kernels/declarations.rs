use std::ffi::{c_int, c_uchar};

#[cpp = "real"]
type Real = f64;

const DAMPING: Real = 1.0 / 4.0;

/// `y += a * x`, with a length that few arrays fit in.
#[threads(n)]
safe fn saxpy(a: f32, x: &[f32], y: &mut [f32], #[len(x, y)] n: c_uchar);

/// Copies the transpose, and adds `bias[column]` of the result if there is one.
#[threads(from)]
safe fn transpose(
    from: &Matrix<i32>,
    #[pitch(from)] from_pitch: usize,
    to: &mut Matrix<i32>,
    #[pitch(to)] to_pitch: usize,
    bias: Option<&[i32]>,
    #[rows(from)]
    #[cols(to)]
    #[len(bias)]
    rows: c_int,
    #[cols(from)]
    #[rows(to)]
    cols: c_int,
);

/// `out[i] = x[i + gap] - x[i]`, and the launch's shape in `shape`.
#[blocks(out.len().div_ceil(BLOCK).max(1))]
#[block_size(BLOCK)]
#[shared_bytes(4 * BLOCK)]
#[instances(<32>)]
safe fn differences<const BLOCK: u32>(
    #[len = n + gap] x: &[i32],
    out: &mut [i32],
    #[len = 2..] shape: &mut [u32],
    #[len(out)] n: usize,
    gap: i32,
);

/// The caller sizes this launch, since any size is sound.
#[stream(out)]
safe fn count_threads(#[len = 1] out: &mut [u32]);

/// Three components, to be held in another struct.
#[repr(C)]
struct Sources {
    x: &[Real],
    y: &[Real],
    z: Option<&[Real]>,
}

/// Twelve arrays.
#[repr(C)]
struct Fields {
    ex: &mut [Real],
    ey: &mut [Real],
    ez: &mut [Real],
    hx: &[Real],
    hy: &[Real],
    hz: &[Real],
    cx: &[Real],
    cy: &[Real],
    cz: &[Real],
    negate: bool,
    sources: Sources,
    #[len(ex, ey, ez, hx, hy, hz, cx, cy, cz, sources)]
    n: u32,
    #[cfg(feature = "absent")]
    left_out: u64,
}

/// `e = DAMPING * e + dt * c * h + source` for each component, with `-dt` if `negate`.
#[threads(fields.n)]
safe fn advance(dt: Real, fields: Fields);

#[threads(z)]
#[instances(<f32>, <f64>)]
safe fn rotate<T>(z: &mut [Complex<T>], by: Complex<T>, #[len(z)] n: usize);

#[threads(x)]
#[instances(<f32>, <f64>, <i32>, <Complex<f32>>)]
safe fn square<T>(x: &mut [T], #[len(x)] n: usize);

#[threads(x)]
#[instances(<f32, f64>, <f64, f64>)]
#[cfg_attr(target_os = "linux", instances(<i32, i64>))]
safe fn widen<T, W>(x: &[T], out: &mut [W], #[len(x, out)] n: usize);

/// The types that can be squared and widened to `f64`.
trait Float: square + widen<Self, f64> {}
