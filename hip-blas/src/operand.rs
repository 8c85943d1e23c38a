use hip_rt::{Arg, Buffer, DeviceMatrix, SharedBuffer, View, ViewMut};

use crate::Element;
use crate::job::{Matrix, Op};

/// A matrix as a factor: `&a`, or [`a.t()`](Transpose::t), or [`a.h()`](Transpose::h).
#[derive(Clone, Copy, Debug)]
pub struct Operand<'a, T> {
    pub(crate) array: &'a DeviceMatrix<T>,
    pub(crate) op: Op,
}

impl<'a, T: Element> Operand<'a, T> {
    pub(crate) fn matrix(&self) -> Matrix {
        let array = self.array;
        let dense =
            Matrix::dense(array.as_ptr().cast_mut().cast(), T::KIND, array.rows(), array.cols());
        Matrix { pitch: array.pitch(), op: self.op, ..dense }
    }

    pub(crate) fn arg(&self) -> Arg<'a> {
        Arg::input(self.array)
    }
}

/// Transposes that move no data.
pub trait Transpose<T> {
    /// The transpose.
    fn t(&self) -> Operand<'_, T>;

    /// The conjugate transpose. For real numbers it is the transpose.
    fn h(&self) -> Operand<'_, T>;
}

impl<T: Element> Transpose<T> for DeviceMatrix<T> {
    fn t(&self) -> Operand<'_, T> {
        Operand { array: self, op: Op::Transposed }
    }

    fn h(&self) -> Operand<'_, T> {
        Operand { array: self, op: adjoint::<T>() }
    }
}

pub(crate) fn adjoint<T: Element>() -> Op {
    if T::KIND.is_complex() { Op::Adjoint } else { Op::Transposed }
}

macro_rules! operands {
    ($($holder:ty),*) => {$(
        impl<'a, T: Element> From<&'a $holder> for Operand<'a, T> {
            fn from(array: &'a $holder) -> Self {
                Self { array, op: Op::Plain }
            }
        }

        impl<'a, T: Element> From<&'a $holder> for crate::Batch<'a, T> {
            fn from(array: &'a $holder) -> Self {
                Operand::from(array).into()
            }
        }
    )*};
}

operands!(DeviceMatrix<T>, Buffer<T, 2>, SharedBuffer<T, 2>, View<'_, T, 2>, ViewMut<'_, T, 2>);
