//! CUB or rocPRIM as a peer, through kernels/primitives.cpp. It needs the feature `sort`, since
//! those libraries take long to compile.

use anyhow::Result;
use hip_rt::{DeviceSlice, Pod};

use super::Trials;
use crate::report::Times;

/// In the order of kernels/primitives.cpp.
#[derive(Clone, Copy)]
#[repr(C)]
#[cfg_attr(not(feature = "sort"), allow(dead_code))]
pub enum Primitive {
    Scan,
    Histogram,
    Sort,
    SortPairs,
}

/// A sort's values, and where they go.
type Values<'a> = Option<(&'a DeviceSlice<i64>, &'a mut DeviceSlice<i64>)>;

#[cfg(not(feature = "sort"))]
pub fn time<T: Pod, U: Pod>(
    _: &Trials,
    _: (Primitive, usize),
    _: (&DeviceSlice<T>, &mut DeviceSlice<U>),
    _: Values,
) -> Result<Times> {
    Ok(Times::new())
}

/// The library's time, if it is a peer. `n` is the length of a scan's rows, or the count of bins.
#[cfg(feature = "sort")]
pub fn time<T: Pod, U: Pod>(
    trials: &Trials,
    (which, n): (Primitive, usize),
    (x, out): (&DeviceSlice<T>, &mut DeviceSlice<U>),
    values: Values,
) -> Result<Times> {
    use std::ffi::{c_int, c_void};
    use std::ptr::{null, null_mut};

    use hip_rt::sys::{hipError_t, hipStream_t};
    use hip_rt::{Arg, PLATFORM, Status};

    unsafe extern "C" {
        fn primitive(
            which: Primitive,
            scratch: *mut c_void,
            bytes: &mut usize,
            arrays: &[*const c_void; 4],
            len: c_int,
            n: c_int,
            stream: hipStream_t,
        ) -> hipError_t;
    }

    if PLATFORM == "cpu" || !trials.has(crate::Peer::Vendor) {
        return Ok(Times::new());
    }
    let outputs = if let Primitive::Histogram = which { n } else { x.len() };
    assert!(size_of::<T>() == 4 && size_of::<U>() == 4 && out.len() == outputs);
    let has_values = values.as_ref().is_some_and(|(a, b)| [a.len(), b.len()] == [outputs; 2]);
    assert_eq!(has_values, matches!(which, Primitive::SortPairs));
    out.fill(U::zeroed())?;
    let (stream, len, n, mut bytes) = (&trials.stream, x.len().try_into()?, n.try_into()?, 0);
    let mut arrays = [x.as_ptr().cast(), out.as_ptr().cast(), null(), null()];
    let mut used = vec![Arg::input(x), Arg::output(out)];
    if let Some((values, moved)) = values {
        (arrays[2], arrays[3]) = (values.as_ptr().cast(), moved.as_ptr().cast());
        used.extend([Arg::input(values), Arg::output(moved)]);
    }
    let mut call = |scratch, used: &[Arg]| -> Result<usize> {
        // SAFETY: the sizes were checked, and the scratch is null or as large as asked.
        let queue = |raw| unsafe { primitive(which, scratch, &mut bytes, &arrays, len, n, raw) };
        Status(stream.with_raw(used, queue)?).check("primitive")?;
        Ok(bytes)
    };
    let mut scratch = stream.zeros::<u8>(call(null_mut(), &[])?.max(1))?;
    let pointer = scratch.as_mut_ptr().cast();
    used.push(Arg::output(&mut scratch));
    let us = crate::timing::on_device(stream, || call(pointer, &used).map(drop))?;
    Ok(Times::from([(if PLATFORM == "nvidia" { "CUB" } else { "rocPRIM" }, us)]))
}
