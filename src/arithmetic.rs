//! The four operations on any [`Operand`]s: arrays, repeated rows and columns, and scalars.
//!
//! The output is a slice or a matrix, and gives the shape. Floats are rounded as IEEE 754 says,
//! and integers wrap. Each function fails if an operand does not fit the output's shape or stream.
//!
//! ```
//! use hip_kernels::{Broadcast, arithmetic};
//!
//! let stream = hip_rt::Device::new(0)?.stream()?;
//! let mut matrix = stream.upload(&[1.0, 2.0, 3.0, 6.0])?.into_matrix(2, 2)?;
//! let (means, sizes) = (stream.upload(&[2.0, 4.0])?, stream.upload(&[1.0, 4.0])?);
//! arithmetic::subtract_in_place(&mut matrix, means.each_row())?;
//! arithmetic::divide_in_place(&mut matrix, sizes.each_column())?;
//! assert_eq!(matrix.to_vec()?, [-1.0, -2.0, 0.25, 0.5]);
//! # Ok::<(), hip_rt::Error>(())
//! ```

use hip_rt::{DeviceArray, Result};

use crate::kernels::plus;
use crate::{Operand, Summable};
use declared::{minus, over, plus_product, times};

mod declared {
    hip_rt::include_kernels!("arithmetic");
}

/// An element that has all of this module but division: any that is [`Summable`].
pub trait Number: Summable + declared::Ring {}

impl<T: Summable + declared::Ring> Number for T {}

/// An element that has division too: `f32`, `f64`, `f16` or `bf16`.
pub trait Float: Number + declared::Field {}

impl<T: Number + declared::Field> Float for T {}

macro_rules! operations {
    ($($name:ident $in_place:ident $sign:literal $function:ident $bound:ident;)*) => {$(
        #[doc = concat!("Queues `out = a ", $sign, " b`.")]
        #[track_caller]
        pub fn $name<'a, T: $bound, const D: usize>(
            a: impl Into<Operand<'a, T>>,
            b: impl Into<Operand<'a, T>>,
            out: &mut DeviceArray<T, D>,
        ) -> Result<()> {
            $function::map(a, b, out)
        }

        #[doc = concat!("Queues `a ", $sign, "= b`.")]
        #[track_caller]
        pub fn $in_place<'a, T: $bound, const D: usize>(
            a: &mut DeviceArray<T, D>,
            b: impl Into<Operand<'a, T>>,
        ) -> Result<()> {
            $function::map_in_place(a, b)
        }
    )*};
}

operations! {
    add add_in_place "+" plus Number;
    subtract subtract_in_place "-" minus Number;
    multiply multiply_in_place "*" times Number;
    divide divide_in_place "/" over Float;
}

/// Queues `y += a * x`, with the product not rounded. `f16` and `bf16` are computed as `f32`.
///
/// ```
/// use hip_kernels::{Broadcast, arithmetic::axpy};
///
/// let stream = hip_rt::Device::new(0)?.stream()?;
/// let (x, mut y) = (stream.upload(&[1.0, 2.0])?, stream.upload(&[10.0, 20.0])?);
/// axpy(2.0, &x, &mut y)?;
/// let on_the_device = stream.upload(&[0.5])?;
/// axpy(on_the_device.each_element(), &x, &mut y)?;
/// assert_eq!(y.to_vec()?, [12.5, 25.0]);
/// # Ok::<(), hip_rt::Error>(())
/// ```
#[track_caller]
pub fn axpy<'a, T: Number, const D: usize>(
    a: impl Into<Operand<'a, T>>,
    x: impl Into<Operand<'a, T>>,
    y: &mut DeviceArray<T, D>,
) -> Result<()> {
    plus_product::map_in_place(y, a, x)
}

/// Queues `x *= a`: [`multiply_in_place`] by its name in BLAS.
#[track_caller]
pub fn scale<'a, T: Number, const D: usize>(
    a: impl Into<Operand<'a, T>>,
    x: &mut DeviceArray<T, D>,
) -> Result<()> {
    multiply_in_place(x, a)
}
