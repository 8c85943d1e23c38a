use hip_rt::Pod;
use hip_rt::half::{bf16, f16};
use num_complex::Complex;

/// A type that [`gemm`](crate::gemm) multiplies: a [`Scalar`], `f16` or `bf16`.
pub trait Element: Pod + Sealed {
    /// The type of `alpha`, `beta` and the sums: `f32` for the 16-bit types, else the type itself.
    type Scalar: Scalar;
}

/// `f32`, `f64`, or a [`Complex`] of either.
pub trait Scalar: Element<Scalar = Self> + num_traits::Num {}

/// A type that can hold products of `T`: `T` itself, or `f32` for `f16` and `bf16`.
pub trait Output<T: Element>: Element {}

impl<T: Element> Output<T> for T {}
impl Output<f16> for f32 {}
impl Output<bf16> for f32 {}

pub trait Sealed {
    const KIND: Kind;
}

/// An element's type as a value, so that the back ends are compiled once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    F16,
    Bf16,
    F32,
    F64,
    C32,
    C64,
}

impl Kind {
    pub fn size(self) -> usize {
        match self {
            Self::F16 | Self::Bf16 => 2,
            Self::F32 => 4,
            Self::F64 | Self::C32 => 8,
            Self::C64 => 16,
        }
    }

    pub fn is_complex(self) -> bool {
        matches!(self, Self::C32 | Self::C64)
    }
}

macro_rules! elements {
    ($($element:ty: $kind:ident, $scalar:ty;)*) => {$(
        impl Sealed for $element {
            const KIND: Kind = Kind::$kind;
        }

        impl Element for $element {
            type Scalar = $scalar;
        }
    )*};
}

elements! {
    f16: F16, f32;
    bf16: Bf16, f32;
    f32: F32, f32;
    f64: F64, f64;
    Complex<f32>: C32, Self;
    Complex<f64>: C64, Self;
}

impl Scalar for f32 {}
impl Scalar for f64 {}
impl Scalar for Complex<f32> {}
impl Scalar for Complex<f64> {}
