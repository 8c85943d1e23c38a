//! Sorts, by the library that kernels/sort.cpp calls.

use std::ffi::c_void;
use std::ptr::{null, null_mut};

use hip_rt::sys::{hipError_t, hipStream_t};
use hip_rt::{Arg, Cause, DeviceSlice, Launch, Pod, Result, Status};

mod kernels {
    hip_rt::include_kernels!("sort");
}

use kernels::SortJob;

unsafe extern "C" {
    fn hip_kernels_sort(
        job: &SortJob,
        scratch: *mut c_void,
        bytes: &mut usize,
        stream: hipStream_t,
    ) -> hipError_t;
}

/// A value that a sort can take along: an integer or a float of 32 or 64 bits.
pub trait Sortable: Sealed {}

/// A type of key whose feature is on: `sort-f32` for `f32`, and so on. `sort` turns on all.
#[diagnostic::on_unimplemented(
    note = "hip-kernels has a feature for each type of key, such as `sort-f32`"
)]
pub trait SortKey: Sortable {}

#[cfg(feature = "sort-f32")]
impl SortKey for f32 {}
#[cfg(feature = "sort-f64")]
impl SortKey for f64 {}
#[cfg(feature = "sort-i32")]
impl SortKey for i32 {}
#[cfg(feature = "sort-i64")]
impl SortKey for i64 {}
#[cfg(feature = "sort-u32")]
impl SortKey for u32 {}
#[cfg(feature = "sort-u64")]
impl SortKey for u64 {}
#[cfg(feature = "sort-u64")]
impl SortKey for usize {}

pub trait Sealed: Pod {
    const IS_SIGNED: bool;
    const IS_FLOAT: bool;
}

macro_rules! sortable {
    ($signed:literal, $float:literal: $($number:ty),*) => {$(
        impl Sortable for $number {}

        impl Sealed for $number {
            const IS_SIGNED: bool = $signed;
            const IS_FLOAT: bool = $float;
        }
    )*};
}

sortable!(false, false: u32, u64, usize);
sortable!(true, false: i32, i64);
sortable!(true, true: f32, f64);

/// Queues copying `keys` to `sorted` in ascending order, by rocPRIM, CUB or C++'s own sort.
///
/// Floats are in the order of [`f32::total_cmp`], except that the two zeros are equal. So NaN comes
/// last, or first if its sign bit is set.
///
/// # Errors
///
/// If the lengths or the streams differ, or there are 2^31 keys or more.
#[track_caller]
pub fn sort<K: SortKey>(keys: &DeviceSlice<K>, sorted: &mut DeviceSlice<K>) -> Result<()> {
    queue::<K, K>(keys, sorted, None)
}

/// Does what [`sort`] does, and takes each value along with its key. Values with equal keys keep
/// their order.
///
/// ```
/// # #[cfg(feature = "sort-f32")] {
/// let stream = hip_rt::Device::new(0)?.stream()?;
/// let (keys, places) = (stream.upload(&[0.5, -1.0, 0.5])?, stream.upload(&[0, 1, 2])?);
/// let (mut sorted, mut order) = (stream.zeros::<f32>(3)?, stream.zeros::<u32>(3)?);
/// hip_kernels::sort_pairs(&keys, &places, &mut sorted, &mut order)?;
/// assert_eq!(order.to_vec()?, [1, 0, 2]);
/// # }
/// # Ok::<(), hip_rt::Error>(())
/// ```
///
/// # Errors
///
/// As for [`sort`].
#[track_caller]
pub fn sort_pairs<K: SortKey, V: Sortable>(
    keys: &DeviceSlice<K>,
    values: &DeviceSlice<V>,
    sorted_keys: &mut DeviceSlice<K>,
    sorted_values: &mut DeviceSlice<V>,
) -> Result<()> {
    queue(keys, sorted_keys, Some((values, sorted_values)))
}

#[track_caller]
fn queue<K: SortKey, V: Sortable>(
    keys: &DeviceSlice<K>,
    sorted_keys: &mut DeviceSlice<K>,
    values: Option<(&DeviceSlice<V>, &mut DeviceSlice<V>)>,
) -> Result<()> {
    let (stream, len) = (sorted_keys.stream().clone(), keys.len());
    let (values, mut sorted_values) = values.unzip();
    let lengths = [
        ("sorted keys", Some(sorted_keys.len())),
        ("values", values.map(DeviceSlice::len)),
        ("sorted values", sorted_values.as_deref().map(DeviceSlice::len)),
    ];
    for (name, other) in lengths {
        if let Some(other) = other.filter(|&other| other != len) {
            let problem = format!("cannot sort {len} keys with {other} {name}: the lengths differ");
            return Err(Cause::Shape(problem).into());
        }
    }
    let Ok(len) = i32::try_from(len) else {
        return Err(Cause::Invalid(format!("cannot sort {len} keys: the limit is 2^31 - 1")).into());
    };
    let job = SortJob {
        keys: keys.as_ptr().cast(),
        sorted_keys: sorted_keys.as_mut_ptr().cast(),
        values: values.map_or(null(), |values| values.as_ptr().cast()),
        sorted_values: sorted_values.as_mut().map_or(null_mut(), |out| out.as_mut_ptr().cast()),
        len,
        key_bytes: size_of::<K>() as u32,
        value_bytes: values.map_or(0, |_| size_of::<V>() as u32),
        is_signed: K::IS_SIGNED,
        is_float: K::IS_FLOAT,
    };
    let mut bytes = 0;
    let mut call = |scratch, arrays: &[Arg<'_>]| {
        let status = stream.with_raw(arrays, |raw| match len {
            0 => hipError_t::hipSuccess,
            // SAFETY: the job's arrays have its length, and the scratch is null or as asked for.
            _ => unsafe { hip_kernels_sort(&job, scratch, &mut bytes, raw) },
        })?;
        Status(status).check("hip_kernels_sort").map(|()| bytes)
    };
    // SAFETY: no thread runs. The library's own launches may abort if the card has no code.
    unsafe { kernels::sort_probe(&stream, Launch::covering(0)) }?;
    // SAFETY: the library reads only what it has written there.
    let mut scratch = unsafe { stream.uninit::<u8>(call(null_mut(), &[])?.max(1)) }?;
    let pointer = scratch.as_mut_ptr().cast();
    let arrays = [
        Arg::input(keys),
        Arg::output(sorted_keys),
        values.map_or(Arg::null(), Arg::input),
        sorted_values.map_or(Arg::null(), Arg::output),
        Arg::output(&mut scratch),
    ];
    call(pointer, &arrays).map(drop)
}
