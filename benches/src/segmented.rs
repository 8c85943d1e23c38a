//! Row sums and maxima by the vendor's segmented reduce, through kernels/segmented.cpp.

use std::ffi::{c_int, c_void};
use std::ptr::{null, null_mut};

use anyhow::Result;
use hip_rt::sys::{hipError_t, hipStream_t};
use hip_rt::{Arg, Buffer, DeviceMatrix, DeviceSlice, PLATFORM, Status, Stream};

use crate::shapes::Shape;

unsafe extern "C" {
    fn segmented_reduce(
        maxima: bool,
        fixed: bool,
        scratch: *mut c_void,
        bytes: &mut usize,
        x: *const f32,
        results: *mut f32,
        rows: c_int,
        cols: c_int,
        stream: hipStream_t,
    ) -> hipError_t;
}

/// The name of each form, and whether it is told that all rows are as long.
pub const FORMS: [(&str, bool); 2] = match PLATFORM.as_bytes() {
    b"nvidia" => [("CUB", true), ("CUB with offsets", false)],
    _ => [("rocPRIM, fixed", true), ("rocPRIM", false)],
};

pub struct Segmented {
    maxima: bool,
    fixed: bool,
    rows: c_int,
    cols: c_int,
    scratch: Buffer<u8>,
}

impl Segmented {
    /// `None` if the toolkit lacks this form, or it cannot take this shape.
    pub fn new(stream: &Stream, shape: Shape, maxima: bool, fixed: bool) -> Result<Option<Self>> {
        let (rows, cols, mut bytes) = (shape.rows.try_into()?, shape.cols.try_into()?, 0);
        let status = stream.with_raw(&[], |raw| {
            // SAFETY: with no scratch, it only writes the size.
            unsafe {
                segmented_reduce(
                    maxima,
                    fixed,
                    null_mut(),
                    &mut bytes,
                    null(),
                    null_mut(),
                    rows,
                    cols,
                    raw,
                )
            }
        })?;
        if status == hipError_t::hipErrorNotSupported || shape.pitch != shape.cols {
            return Ok(None);
        }
        Status(status).check("segmented_reduce")?;
        let scratch = stream.zeros(bytes.max(1))?;
        Ok(Some(Self { maxima, fixed, rows, cols, scratch }))
    }

    pub fn reduce(
        &mut self,
        matrix: &DeviceMatrix<f32>,
        results: &mut DeviceSlice<f32>,
    ) -> Result<()> {
        let Self { maxima, fixed, rows, cols, .. } = *self;
        assert_eq!(
            [matrix.rows(), results.len(), matrix.cols()],
            [rows, rows, cols].map(|n| n as usize)
        );
        let (scratch, mut bytes) = (self.scratch.as_mut_ptr().cast(), self.scratch.len());
        let (x, out) = (matrix.as_ptr(), results.as_mut_ptr());
        let used = [Arg::input(matrix), Arg::output(results), Arg::output(&mut self.scratch)];
        let status = matrix.stream().with_raw(&used, |raw| {
            // SAFETY: the arrays have the sizes that the scratch was made for.
            unsafe { segmented_reduce(maxima, fixed, scratch, &mut bytes, x, out, rows, cols, raw) }
        })?;
        Ok(Status(status).check("segmented_reduce")?)
    }
}
