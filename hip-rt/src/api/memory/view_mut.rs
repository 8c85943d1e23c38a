use std::marker::PhantomData;
use std::ops::RangeBounds;

use super::array::derefs_to_array;
use crate::engine::region::Region;
use crate::{Pod, Result};

/// An exclusive borrow of part of a buffer. It dereferences to [`DeviceArray`](crate::DeviceArray).
///
/// Its `into_` methods trade it for a smaller view that still borrows the buffer, and so can be
/// kept in a variable:
///
/// ```
/// let mut buffer = hip_rt::Device::new(0)?.stream()?.zeros::<u8>(5)?;
/// let mut column = buffer.slice_mut(1..)?.into_matrix(2, 2)?.into_block(.., 1..)?;
/// column.fill(7)?;
/// assert_eq!(buffer.to_vec()?, [0, 0, 7, 0, 7]);
/// # Ok::<(), hip_rt::Error>(())
/// ```
pub struct ViewMut<'a, T, const D: usize = 1> {
    region: Region,
    borrow: PhantomData<&'a mut [T]>,
}

derefs_to_array!(mut [T, const D: usize] ViewMut<'_, T, D>, D, region);

impl<T, const D: usize> ViewMut<'_, T, D> {
    /// The region must be borrowed exclusively for the view's lifetime.
    pub(super) fn new(region: Region) -> Self {
        Self { region, borrow: PhantomData }
    }
}

/// Repeats methods of the array, with the lifetime of the buffer's borrow.
macro_rules! subviews {
    ($array:ident: $(
        $name:ident$(<$element:ident>)? = $method:ident($($argument:ident: $type:ty),*) -> $view:ty;
    )*) => {$(
        #[doc = concat!(
            "[`", stringify!($method), "`](crate::", stringify!($array), "::", stringify!($method),
            "), for as long as the buffer is borrowed."
        )]
        #[track_caller]
        pub fn $name$(<$element: Pod>)?(mut self, $($argument: $type),*) -> Result<$view> {
            Ok(ViewMut::new(self.$method$(::<$element>)?($($argument),*)?.region))
        }
    )*};
}

impl<'a, T: Pod> ViewMut<'a, T> {
    subviews! { DeviceSlice:
        into_slice = slice_mut(range: impl RangeBounds<usize>) -> ViewMut<'a, T>;
        into_matrix = matrix_mut(rows: usize, cols: usize) -> ViewMut<'a, T, 2>;
        into_pitched = pitched_mut(rows: usize, cols: usize, pitch: usize) -> ViewMut<'a, T, 2>;
        into_cast<U> = cast_mut() -> ViewMut<'a, U>;
    }

    /// [`split_at_mut`](crate::DeviceSlice::split_at_mut), for as long as the buffer is borrowed.
    #[track_caller]
    pub fn into_split_at(mut self, middle: usize) -> Result<(Self, Self)> {
        Ok(both(self.split_at_mut(middle)?))
    }
}

impl<'a, T: Pod> ViewMut<'a, T, 2> {
    subviews! { DeviceMatrix:
        into_block = block_mut(rows: impl RangeBounds<usize>, cols: impl RangeBounds<usize>) -> Self;
        into_row = row_mut(row: usize) -> ViewMut<'a, T>;
        into_cast<U> = cast_mut() -> ViewMut<'a, U, 2>;
    }

    /// [`split_rows_mut`](crate::DeviceMatrix::split_rows_mut), for as long as the buffer is
    /// borrowed.
    #[track_caller]
    pub fn into_split_rows(mut self, row: usize) -> Result<(Self, Self)> {
        Ok(both(self.split_rows_mut(row)?))
    }

    /// [`split_cols_mut`](crate::DeviceMatrix::split_cols_mut), for as long as the buffer is
    /// borrowed.
    #[track_caller]
    pub fn into_split_cols(mut self, col: usize) -> Result<(Self, Self)> {
        Ok(both(self.split_cols_mut(col)?))
    }
}

/// The parts of a view that has been given up, with its lifetime.
fn both<'a, T, const D: usize>(
    (a, b): (ViewMut<'_, T, D>, ViewMut<'_, T, D>),
) -> (ViewMut<'a, T, D>, ViewMut<'a, T, D>) {
    (ViewMut::new(a.region), ViewMut::new(b.region))
}
