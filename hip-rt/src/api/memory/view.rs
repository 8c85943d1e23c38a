use std::marker::PhantomData;
use std::ops::RangeBounds;

use super::array::derefs_to_array;
use crate::engine::region::Region;
use crate::{Pod, Result};

/// A shared borrow of part of a buffer. It dereferences to [`DeviceArray`](crate::DeviceArray).
///
/// A view of a view borrows the buffer, so it can be kept after the first is gone:
///
/// ```
/// let buffer = hip_rt::Device::new(0)?.stream()?.upload(&[0, 1, 2, 3, 4])?;
/// let column = buffer.slice(1..)?.matrix(2, 2)?.block(.., 1..)?;
/// assert_eq!(column.to_vec()?, [2, 4]);
/// # Ok::<(), hip_rt::Error>(())
/// ```
pub struct View<'a, T, const D: usize = 1> {
    region: Region,
    borrow: PhantomData<&'a [T]>,
}

derefs_to_array!([T, const D: usize] View<'_, T, D>, D, region);

impl<T, const D: usize> View<'_, T, D> {
    /// The region must be borrowed for the view's lifetime.
    pub(super) fn new(region: Region) -> Self {
        Self { region, borrow: PhantomData }
    }
}

/// Repeats methods of the array, with the lifetime of the buffer's borrow.
macro_rules! subviews {
    ($array:ident: $($name:ident$(<$element:ident>)?($($argument:ident: $type:ty),*) -> $view:ty;)*) => {$(
        #[doc = concat!(
            "[`", stringify!($name), "`](crate::", stringify!($array), "::", stringify!($name),
            "), for as long as the buffer is borrowed."
        )]
        #[track_caller]
        pub fn $name$(<$element: Pod>)?(&self, $($argument: $type),*) -> Result<$view> {
            Ok(View::new((**self).$name$(::<$element>)?($($argument),*)?.region))
        }
    )*};
}

impl<'a, T: Pod> View<'a, T> {
    subviews! { DeviceSlice:
        slice(range: impl RangeBounds<usize>) -> View<'a, T>;
        matrix(rows: usize, cols: usize) -> View<'a, T, 2>;
        pitched(rows: usize, cols: usize, pitch: usize) -> View<'a, T, 2>;
        cast<U>() -> View<'a, U>;
    }
}

impl<'a, T: Pod> View<'a, T, 2> {
    subviews! { DeviceMatrix:
        block(rows: impl RangeBounds<usize>, cols: impl RangeBounds<usize>) -> View<'a, T, 2>;
        row(row: usize) -> View<'a, T>;
        cast<U>() -> View<'a, U, 2>;
    }

    /// [`as_slice`](crate::DeviceMatrix::as_slice), for as long as the buffer is borrowed.
    pub fn as_slice(&self) -> Option<View<'a, T>> {
        Some(View::new((**self).as_slice()?.region))
    }
}

impl<T, const D: usize> Clone for View<'_, T, D> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T, const D: usize> Copy for View<'_, T, D> {}
