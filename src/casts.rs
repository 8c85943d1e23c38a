//! Conversions between element types.

use hip_rt::{DeviceArray, Pod, Result};

use crate::Operand;
use declared::convert;

mod declared {
    hip_rt::include_kernels!("casts");
}

/// An element that [`cast`] converts to `U`. Each of `f32`, `f64`, `i32`, `i64`, `f16` and `bf16`
/// converts to the five others.
pub trait CastTo<U>: Pod {
    #[doc(hidden)]
    fn cast<const D: usize>(from: Operand<'_, Self>, out: &mut DeviceArray<U, D>) -> Result<()>;
}

impl<T: Pod, U: Pod> CastTo<U> for T
where
    (): convert::Instance<T, U>,
{
    #[track_caller]
    fn cast<const D: usize>(from: Operand<'_, T>, out: &mut DeviceArray<U, D>) -> Result<()> {
        convert::map(from, out)
    }
}

/// Queues converting each element as Rust's `as` does.
///
/// A float result is the nearest, with ties to even. A float becomes an integer by dropping its
/// fraction, with the type's limits for what lies beyond them and 0 for NaN. An `i64` keeps its
/// low 32 bits.
///
/// ```
/// let stream = hip_rt::Device::new(0)?.stream()?;
/// let floats = stream.upload(&[-1.9, 1e20, f64::NAN])?;
/// let mut integers = stream.zeros::<i32>(3)?;
/// hip_kernels::cast(&floats, &mut integers)?;
/// assert_eq!(integers.to_vec()?, [-1, i32::MAX, 0]);
/// # Ok::<(), hip_rt::Error>(())
/// ```
///
/// # Errors
///
/// If `from` does not fit the shape or the stream of `out`.
#[track_caller]
pub fn cast<'a, T: CastTo<U>, U, const D: usize>(
    from: impl Into<Operand<'a, T>>,
    out: &mut DeviceArray<U, D>,
) -> Result<()> {
    T::cast(from.into(), out)
}
