//! The types that the device sums.

use hip_kernels::{Summable, column_sums_in_place, row_sums_in_place};
use hip_rt::half::f16;
use hip_rt::{DeviceMatrix, DeviceSlice};

use super::total::Sum;

type InPlace<T> =
    fn(&mut DeviceMatrix<T>, &mut DeviceSlice<<T as Summable>::Sum>) -> hip_rt::Result<()>;

pub trait Element: Summable<Sum: Sum + From<Self>> {
    /// The sum with the write-back, for the types that have one.
    fn in_place(_fortran: bool) -> Option<InPlace<Self>> {
        None
    }
}

impl Element for f16 {}
impl Element for i32 {}

macro_rules! element_that_holds_its_sum {
    ($($element:ty),*) => {$(
        impl Element for $element {
            fn in_place(fortran: bool) -> Option<InPlace<Self>> {
                Some(if fortran { column_sums_in_place } else { row_sums_in_place })
            }
        }
    )*};
}

element_that_holds_its_sum!(f32, f64, i64);
