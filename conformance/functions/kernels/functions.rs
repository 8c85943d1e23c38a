/// The square of a difference.
safe fn gap(a: f32, b: f32) -> f32;

/// A step of conjugate gradients. Its names are those that generated code could trip over.
#[operations(map)]
safe fn step(out: f64, map: f64, inputs: f64, r#in: f64) -> f64;

/// A `bool` in C++.
safe fn differ(a: u32, b: c_longlong) -> u8;

/// Traps on a divisor of zero, so it shows a call with padding.
#[operations(map)]
#[instances(<i16>, <u64>)]
safe fn quotient<T>(a: T, b: T) -> T;

trait Divisible: quotient {}

#[repr(C)]
struct Point {
    x: f32,
    y: f32,
    z: f32,
}

safe fn moved(point: Point, by: Complex<f32>) -> Point;

/// Inputs of three sizes, one of them a vector type.
#[operations(sum)]
safe fn weighted(x: [f32; 4], weight: f64, keep: u8) -> f64;

/// Reduced by the operator below.
#[operations(common_bits)]
safe fn flags(x: u32) -> u32;

safe fn common_bits(a: u32, b: u32) -> u32;
