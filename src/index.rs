//! The types of indices and labels.

use hip_rt::Pod;

/// An integer that names a row or an element: `i32`, `u32`, `i64`, `u64` or `usize`. A negative one
/// names nothing; it does not count from the end.
pub trait Index: Sealed {}

pub trait Sealed: Pod {
    /// Whether it has 64 bits, and not 32.
    const WIDE: bool = size_of::<Self>() == 8;
    const LARGEST: u64;
}

macro_rules! index {
    ($($integer:ty),*) => {$(
        impl Index for $integer {}

        impl Sealed for $integer {
            const LARGEST: u64 = <$integer>::MAX as u64;
        }
    )*};
}

index!(i32, u32, i64, u64, usize);
