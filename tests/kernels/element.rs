//! What the tests need of each element type.

use std::fmt::Debug;

use fastrand::Rng;
use hip_kernels::Summable;
use hip_rt::bytemuck::{bytes_of_mut, cast_slice};
use hip_rt::half::{bf16, f16};

use crate::exact;

pub trait Element: Number + Summable<Sum: Number, Real: Number> {}

impl<T: Number + Summable<Sum: Number, Real: Number>> Element for T {}

pub trait Number: Summable + Debug + PartialOrd {
    /// Values at the ends of the type's range.
    const EXTREMES: &[Self];
    /// What would spoil any sum that it got into.
    const POISON: Self;

    fn from_f64(value: f64) -> Self;
    fn to_f64(self) -> f64;
    fn plus(self, other: Self) -> Self;
    fn is_sum(terms: impl Iterator<Item = Self>, sum: Self::Sum) -> bool;

    fn any(rng: &mut Rng) -> Self {
        let mut value = Self::zeroed();
        rng.fill(bytes_of_mut(&mut value));
        value
    }
}

macro_rules! floats {
    ($($float:ty: $from_f64:expr, $tiniest:expr, $sum:ty, $digits:literal;)*) => {$(
        impl Number for $float {
            const EXTREMES: &[Self] = &[Self::MAX, Self::MIN, Self::MIN_POSITIVE, $tiniest];
            const POISON: Self = Self::NAN;

            fn from_f64(value: f64) -> Self {
                $from_f64(value)
            }
            fn to_f64(self) -> f64 {
                self.into()
            }
            fn plus(self, other: Self) -> Self {
                self + other
            }
            fn is_sum(terms: impl Iterator<Item = Self>, sum: $sum) -> bool {
                exact::is_sum(terms.map(f64::from), sum.into(), <$sum>::MAX.into(), $digits)
            }
        }
    )*};
}

floats! {
    f32: |x| x as f32, f32::from_bits(1), f32, 6;
    f64: |x| x, f64::from_bits(1), f64, 13;
    f16: f16::from_f64, f16::from_bits(1), f32, 6;
    bf16: bf16::from_f64, bf16::from_bits(1), f32, 6;
}

macro_rules! integers {
    ($($integer:ty),*) => {$(
        impl Number for $integer {
            const EXTREMES: &[Self] = &[Self::MAX, Self::MIN, -1];
            const POISON: Self = 1_000_000_007;

            fn from_f64(value: f64) -> Self {
                value as Self
            }
            fn to_f64(self) -> f64 {
                self as f64
            }
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }
            fn is_sum(terms: impl Iterator<Item = Self>, sum: i64) -> bool {
                terms.map(i128::from).sum::<i128>() as i64 == sum
            }
        }
    )*};
}

integers!(i32, i64);

pub fn same_bits<T: Number>(a: &[T], b: &[T]) -> bool {
    cast_slice::<T, u8>(a) == cast_slice::<T, u8>(b)
}

/// Values of one of several kinds, each hard on a sum in its own way.
pub fn values<T: Element>(rng: &mut Rng, len: usize) -> Vec<T> {
    let kinds: [fn(&mut Rng) -> T; 6] = [
        |rng| T::from_f64(rng.f64() * 1000.0),
        T::any,
        |rng| {
            let any = T::any(rng);
            if any.to_f64().is_finite() { any } else { T::zeroed() }
        },
        |rng| T::EXTREMES[rng.usize(..T::EXTREMES.len())],
        // Subnormal numbers.
        |rng| T::from_f64(T::EXTREMES[T::EXTREMES.len() - 1].to_f64() * f64::from(rng.i8(..))),
        // Terms that a narrow running total would lose behind a large one.
        |rng| T::from_f64(if rng.u8(..) == 0 { 4096.0 } else { 2e-4 }),
    ];
    let kind = kinds[rng.usize(..kinds.len())];
    let mut values = Vec::from_iter((0..len).map(|_| kind(rng)));
    for special in [f64::INFINITY, f64::NEG_INFINITY, f64::NAN] {
        if len > 0 && rng.u8(..5) == 0 {
            values[rng.usize(..len)] = T::from_f64(special);
        }
    }
    values
}
