//! What the tests need of each element type.

use std::fmt::Debug;

use fastrand::Rng;
use hip_rt::Pod;
use hip_rt::bytemuck::{bytes_of, bytes_of_mut};
use hip_rt::half::{bf16, f16};

/// A value with nothing rounded.
#[derive(Clone, Copy)]
pub enum Exact {
    Integer(i64),
    Float(f64),
}

pub trait Number: Pod + Debug {
    fn exact(self) -> Exact;
    /// By the rules of `as`.
    fn from_exact(value: Exact) -> Self;

    fn of(value: f64) -> Self {
        Self::from_exact(Exact::Float(value))
    }

    fn to_f64(self) -> f64 {
        f64::from_exact(self.exact())
    }

    fn any(rng: &mut Rng) -> Self {
        let mut value = Self::zeroed();
        rng.fill(bytes_of_mut(&mut value));
        value
    }
}

macro_rules! native {
    ($($number:ty: $kind:ident),*) => {$(
        impl Number for $number {
            fn exact(self) -> Exact {
                Exact::$kind(self.into())
            }

            fn from_exact(value: Exact) -> Self {
                match value {
                    Exact::Integer(value) => value as Self,
                    Exact::Float(value) => value as Self,
                }
            }
        }
    )*};
}

native!(f32: Float, f64: Float, i32: Integer, i64: Integer);

macro_rules! short {
    ($($number:ty),*) => {$(
        impl Number for $number {
            fn exact(self) -> Exact {
                Exact::Float(self.into())
            }

            fn from_exact(value: Exact) -> Self {
                let of_bits = |bits| f64::from(Self::from_bits(bits));
                nearest(value, Self::INFINITY.to_bits(), of_bits).map_or(Self::NAN, Self::from_bits)
            }
        }
    )*};
}

short!(f16, bf16);

/// The bits of the nearest 16-bit float, by a search among the midpoints of neighbours. The `half`
/// crate's own conversion rounds twice.
fn nearest(value: Exact, infinity: u16, of_bits: impl Fn(u16) -> f64) -> Option<u16> {
    let rough = f64::from_exact(value);
    let above = |bits: u16| match bits + 1 == infinity {
        true => of_bits(bits) + (of_bits(bits) - of_bits(bits - 1)) / 2.0,
        false => (of_bits(bits) + of_bits(bits + 1)) / 2.0,
    };
    let compare = |midpoint: f64| match value {
        Exact::Integer(value) if midpoint >= 1e15 => {
            u128::from(value.unsigned_abs()).partial_cmp(&(midpoint as u128))
        }
        _ => rough.abs().partial_cmp(&midpoint),
    };
    let (mut low, mut high) = (0, infinity);
    while low < high {
        let middle = low + (high - low) / 2;
        let order = compare(above(middle))?;
        if order.is_gt() || order.is_eq() && middle % 2 == 1 {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    Some(low | (u16::from(rough.is_sign_negative()) << 15))
}

/// Any bits, ordinary numbers, and the special values in every pairing.
pub fn values<T: Number>(rng: &mut Rng, len: usize) -> Vec<T> {
    const SPECIAL: [f64; 8] =
        [0.0, -0.0, 1.0, -1.0, f64::INFINITY, -f64::INFINITY, f64::NAN, 1e-40];
    Vec::from_iter((0..len).map(|_| match rng.u8(..3) {
        0 => T::any(rng),
        1 => T::of(rng.f64() * 200.0 - 100.0),
        _ => T::of(SPECIAL[rng.usize(..SPECIAL.len())]),
    }))
}

/// Compares bits, but takes any NaN for any other.
#[track_caller]
pub fn assert_same<T: Number>(got: &[T], expected: &[T], case: impl Fn(usize) -> String) {
    assert_eq!(got.len(), expected.len());
    for (index, (got, expected)) in got.iter().zip(expected).enumerate() {
        let both_nan = got.to_f64().is_nan() && expected.to_f64().is_nan();
        let same = both_nan || bytes_of(got) == bytes_of(expected);
        assert!(same, "{got:?} for {expected:?} at {index}: {}", case(index));
    }
}
