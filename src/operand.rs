//! What a function of single elements is applied to. kernels/operand.hpp is the device's side.

use std::ptr;

use hip_rt::bytemuck::bytes_of;
use hip_rt::half::{bf16, f16};
use hip_rt::{
    Arg, Buffer, Cause, DeviceMatrix, DeviceSlice, HostBuffer, Pod, Result, SharedBuffer, View,
    ViewMut,
};

pub(crate) use crate::reduction::declared::RawOperand;

/// An argument of a map or a reduction: an array, or something that is repeated to its shape.
///
/// Functions take `impl Into<Operand>`, so this type is seldom named. Nothing is repeated unless
/// the call says so.
///
/// | Argument | Element (r, c) |
/// | --- | --- |
/// | `&matrix` | Its own |
/// | `&vector` | Its own, as a matrix of one row |
/// | [`vector.each_row()`](Broadcast::each_row) | `vector[c]` |
/// | [`vector.each_column()`](Broadcast::each_column) | `vector[r]` |
/// | [`one.each_element()`](Broadcast::each_element) | `one[0]`, read on the device |
/// | A number, or [`Operand::value`] | That |
#[derive(Clone, Copy)]
pub struct Operand<'a, T>(Source<'a, T>);

#[derive(Clone, Copy)]
enum Source<'a, T> {
    Matrix(&'a DeviceMatrix<T>),
    Vector(&'a DeviceSlice<T>, Repeat),
    Value(T),
}

/// The directions in which a vector is repeated.
#[derive(Clone, Copy, PartialEq)]
enum Repeat {
    Never,
    EachRow,
    EachColumn,
    EachElement,
}

/// Repeats a vector to the shape of the other [`Operand`]s.
pub trait Broadcast<T> {
    /// Each row is this vector, which has an element for each column.
    fn each_row(&self) -> Operand<'_, T>;
    /// Each column is this vector, which has an element for each row.
    fn each_column(&self) -> Operand<'_, T>;
    /// Each element is this vector's only one: a scalar that stays on the device.
    fn each_element(&self) -> Operand<'_, T>;
}

impl<T> Broadcast<T> for DeviceSlice<T> {
    fn each_row(&self) -> Operand<'_, T> {
        Operand(Source::Vector(self, Repeat::EachRow))
    }

    fn each_column(&self) -> Operand<'_, T> {
        Operand(Source::Vector(self, Repeat::EachColumn))
    }

    fn each_element(&self) -> Operand<'_, T> {
        Operand(Source::Vector(self, Repeat::EachElement))
    }
}

impl<'a, T: Pod> Operand<'a, T> {
    /// A value from the host, of at most 8 bytes. Plain numbers convert by themselves.
    pub fn value(value: T) -> Self {
        const { assert!(size_of::<T>() <= 8, "upload a larger value, and pass `each_element()`") };
        Self(Source::Value(value))
    }

    /// Forgets the type. Errors call it `name`.
    #[doc(hidden)]
    pub fn erased(self, name: &'static str) -> Input<'a> {
        let mut raw = RawOperand { data: ptr::null(), row_step: 0, value: 0, column_step: 0 };
        let (arg, rows, cols, repeat) = match self.0 {
            Source::Matrix(matrix) => {
                let (rows, cols) = (matrix.rows(), matrix.cols());
                raw.data = matrix.as_ptr().cast();
                (raw.row_step, raw.column_step) = (if rows > 1 { matrix.pitch() } else { cols }, 1);
                (Arg::input(matrix), rows, cols, Repeat::Never)
            }
            Source::Vector(vector, repeat) => {
                raw.data = vector.as_ptr().cast();
                (raw.row_step, raw.column_step) = match repeat {
                    Repeat::Never => (vector.len(), 1),
                    Repeat::EachRow => (0, 1),
                    Repeat::EachColumn => (1, 0),
                    Repeat::EachElement => (0, 0),
                };
                (Arg::input(vector), 1, vector.len(), repeat)
            }
            Source::Value(value) => {
                let mut bytes = [0; 8];
                bytes.iter_mut().zip(bytes_of(&value)).for_each(|(to, from)| *to = *from);
                raw.value = u64::from_ne_bytes(bytes);
                (Arg::null(), 1, 1, Repeat::EachElement)
            }
        };
        Input { name, arg: arg.named(name), raw, size: size_of::<T>(), rows, cols, repeat }
    }
}

impl<'a, T> From<&'a DeviceMatrix<T>> for Operand<'a, T> {
    fn from(matrix: &'a DeviceMatrix<T>) -> Self {
        Self(Source::Matrix(matrix))
    }
}

impl<'a, T> From<&'a DeviceSlice<T>> for Operand<'a, T> {
    fn from(vector: &'a DeviceSlice<T>) -> Self {
        Self(Source::Vector(vector, Repeat::Never))
    }
}

macro_rules! from_holders {
    ($($holder:ty),*) => {$(
        impl<'a, T> From<&'a $holder> for Operand<'a, T> {
            fn from(holder: &'a $holder) -> Self {
                Self::from(&**holder)
            }
        }
    )*};
}

from_holders!(Buffer<T>, SharedBuffer<T, 1>, View<'_, T>, ViewMut<'_, T>, HostBuffer<T>);
from_holders!(Buffer<T, 2>, SharedBuffer<T, 2>, View<'_, T, 2>, ViewMut<'_, T, 2>);

macro_rules! from_numbers {
    ($($number:ty),*) => {$(
        impl From<$number> for Operand<'_, $number> {
            fn from(number: $number) -> Self {
                Self::value(number)
            }
        }
    )*};
}

from_numbers!(f16, bf16, f32, f64, i8, i16, i32, i64, isize, u8, u16, u32, u64, usize);

/// An [`Operand`] of any type.
#[doc(hidden)]
pub struct Input<'a> {
    pub(crate) name: &'static str,
    /// The array that the launch must track.
    pub(crate) arg: Arg<'a>,
    pub(crate) raw: RawOperand,
    /// The bytes of an element.
    pub(crate) size: usize,
    rows: usize,
    cols: usize,
    repeat: Repeat,
}

impl<'a> Input<'a> {
    /// A matrix that the kernel also writes.
    pub(crate) fn written<T: Pod>(name: &'static str, matrix: &'a mut DeviceMatrix<T>) -> Self {
        let Input { raw, size, rows, cols, repeat, .. } = Operand::from(&*matrix).erased(name);
        Self { name, arg: Arg::output(matrix).named(name), raw, size, rows, cols, repeat }
    }

    /// Its rows and columns, unless it is repeated.
    pub(crate) fn shape(&self) -> Option<(usize, usize)> {
        (self.repeat == Repeat::Never).then_some((self.rows, self.cols))
    }

    /// Checks that it has an element for each of `rows` × `cols`.
    #[track_caller]
    pub(crate) fn check(&self, rows: usize, cols: usize) -> Result<()> {
        let Self { name, rows: height, cols: len, .. } = *self;
        let problem = match self.repeat {
            Repeat::Never if (height, len) != (rows, cols) && (height, rows) == (1, 1) => {
                format!("`{name}` has {len} elements, but {cols} are needed")
            }
            Repeat::Never if (height, len) != (rows, cols) => {
                format!("`{name}` is {height} x {len}, but {rows} x {cols} is needed")
            }
            Repeat::EachRow if len != cols => {
                format!("`{name}` has {len} elements, but each row has {cols}")
            }
            Repeat::EachColumn if len != rows => {
                format!("`{name}` has {len} elements, but each column has {rows}")
            }
            Repeat::EachElement if len != 1 => {
                format!("`{name}` has {len} elements, but a scalar has one")
            }
            _ => return Ok(()),
        };
        Err(Cause::Shape(problem).into())
    }
}

impl RawOperand {
    /// The same `rows` × `cols` elements as one row, if they lie that way.
    pub(crate) fn flattened(self, rows: usize, cols: usize) -> Option<Self> {
        let step = if cols == 1 && rows > 1 { self.row_step } else { self.column_step as usize };
        let is_flat = rows == 1 || (step <= 1 && self.row_step == cols * step);
        is_flat.then(|| Self { row_step: rows * cols * step, column_step: step as u32, ..self })
    }

    /// The elements of one row as one column.
    pub(crate) fn upright(self) -> Self {
        Self { row_step: self.column_step as usize, ..self }
    }
}
