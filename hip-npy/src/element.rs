use std::io;

use bytemuck::pod_read_unaligned;
use hip_rt::Pod;
use hip_rt::half::f16;

use crate::Dtype;
use crate::error::invalid;

/// A type that files load as and save from: the integers of 8 to 64 bits, [`f16`](struct@f16),
/// `f32`, `f64` and, with feature `complex`, `Complex<f32>` and `Complex<f64>`.
pub trait Element: Convert {
    /// What a file calls this type.
    const DTYPE: Dtype;
}

/// Seals [`Element`]. Each function gives the nearest value, or none outside the type's range.
pub trait Convert: Pod + Send + Sync {
    fn from_integer(_: i128) -> Option<Self> {
        None
    }

    fn from_float(_: f64) -> Option<Self> {
        None
    }
}

macro_rules! integers {
    ($($integer:ty => $dtype:ident),*) => {$(
        impl Element for $integer {
            const DTYPE: Dtype = Dtype::$dtype;
        }

        impl Convert for $integer {
            #[inline]
            fn from_integer(value: i128) -> Option<Self> {
                value.try_into().ok()
            }
        }
    )*};
}

integers!(i8 => I8, i16 => I16, i32 => I32, i64 => I64);
integers!(u8 => U8, u16 => U16, u32 => U32, u64 => U64);

macro_rules! floats {
    ($($float:ty => $dtype:ident, $from_integer:expr, $from_float:expr;)*) => {$(
        impl Element for $float {
            const DTYPE: Dtype = Dtype::$dtype;
        }

        impl Convert for $float {
            #[inline]
            fn from_integer(value: i128) -> Option<Self> {
                Some($from_integer(value)).filter(|rounded: &Self| rounded.is_finite())
            }

            #[inline]
            fn from_float(value: f64) -> Option<Self> {
                let rounded: Self = $from_float(value);
                (rounded.is_finite() == value.is_finite()).then_some(rounded)
            }
        }
    )*};
}

floats! {
    f16 => F16, |x| f16::from_f32(x as f32), nearest_half;
    f32 => F32, |x| x as f32, |x| x as f32;
    f64 => F64, |x| x as f64, |x| x;
}

#[cfg(feature = "complex")]
mod complex {
    use num_complex::Complex;

    use super::{Convert, Dtype, Element};

    impl Convert for Complex<f32> {}
    impl Convert for Complex<f64> {}

    impl Element for Complex<f32> {
        const DTYPE: Dtype = Dtype::Complex64;
    }

    impl Element for Complex<f64> {
        const DTYPE: Dtype = Dtype::Complex128;
    }
}

/// Refuses a `T` of the wrong kind for elements of type `stored`, whatever their values.
pub(crate) fn check_kind<T: Element>(stored: Dtype) -> io::Result<()> {
    match (stored.kind(), T::DTYPE.kind()) {
        ('b' | 'i' | 'u', 'i' | 'u' | 'f') | ('f', 'f') => Ok(()),
        _ if stored == T::DTYPE => Ok(()),
        _ => Err(invalid(format!("it holds {stored}, which does not load as {}", T::DTYPE))),
    }
}

/// Converts elements of type `stored`, in the host's byte order.
pub(crate) fn convert<T: Element>(stored: Dtype, from: &[u8], to: &mut [T]) -> io::Result<()> {
    fn integers<A: Pod + Into<i128>, T: Element>(from: &[u8], to: &mut [T]) -> Option<()> {
        map(from, to, |x: A| T::from_integer(x.into()))
    }
    fn floats<A: Pod + Into<f64>, T: Element>(from: &[u8], to: &mut [T]) -> Option<()> {
        map(from, to, |x: A| T::from_float(x.into()))
    }
    let converted = match stored {
        Dtype::Bool => map(from, to, |byte: u8| T::from_integer((byte != 0).into())),
        Dtype::I8 => integers::<i8, T>(from, to),
        Dtype::I16 => integers::<i16, T>(from, to),
        Dtype::I32 => integers::<i32, T>(from, to),
        Dtype::I64 => integers::<i64, T>(from, to),
        Dtype::U8 => integers::<u8, T>(from, to),
        Dtype::U16 => integers::<u16, T>(from, to),
        Dtype::U32 => integers::<u32, T>(from, to),
        Dtype::U64 => integers::<u64, T>(from, to),
        Dtype::F16 => floats::<f16, T>(from, to),
        Dtype::F32 => floats::<f32, T>(from, to),
        Dtype::F64 => floats::<f64, T>(from, to),
        Dtype::LongDouble => map(from, to, |bits| from_x87(bits).and_then(T::from_float)),
        Dtype::Complex64 | Dtype::Complex128 => return check_kind::<T>(stored),
    };
    converted.ok_or_else(|| invalid(format!("it holds a value outside the range of {}", T::DTYPE)))
}

/// Converts each element, and stops at the first that `one` refuses.
fn map<A: Pod, T>(from: &[u8], to: &mut [T], one: impl Fn(A) -> Option<T>) -> Option<()> {
    for (from, to) in from.chunks_exact(size_of::<A>()).zip(to) {
        *to = one(pod_read_unaligned(from))?;
    }
    Some(())
}

/// `f16::from_f64` may round twice. A first rounding to an odd `f32` cannot disturb the second.
fn nearest_half(value: f64) -> f16 {
    let single = value as f32;
    let bits = single.to_bits() - u32::from(f64::from(single).abs() > value.abs());
    f16::from_f32(f32::from_bits(bits | u32::from(f64::from(single) != value)))
}

/// Rounds an x87 number: 64 bits of significand, 15 of exponent, the sign, and padding.
fn from_x87(bits: u128) -> Option<f64> {
    let (significand, exponent) = (bits as u64, (bits >> 64) as i32 & 0x7fff);
    let magnitude = match (exponent, significand) {
        (0x7fff, 0x8000_0000_0000_0000) => f64::INFINITY,
        (0x7fff, _) => f64::NAN,
        (_, 0) => 0.0,
        _ => {
            // Two steps, since the whole power of two may not fit where the result does.
            let power = exponent - 16383 - 63;
            let value = significand as f64 * 2_f64.powi(power / 2) * 2_f64.powi(power - power / 2);
            Some(value).filter(|value| value.is_finite() && *value != 0.0)?
        }
    };
    Some(if bits >> 79 & 1 == 1 { -magnitude } else { magnitude })
}
