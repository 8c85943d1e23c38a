//! Elements and rows chosen by indices, by the kernel of kernels/gather.cpp.

use hip_rt::bytemuck::{bytes_of, cast};
use hip_rt::{Arg, Cause, DeviceMatrix, DeviceSlice, Pod, Result};

use crate::Index;
use crate::grid::{PACK_BYTES, blocks};
use crate::word::{instance, pitch_bytes, widest};

mod kernels {
    hip_rt::include_kernels!("gather");
}

/// Queues `out[i] = values[indices[i]]`, or `fallback` where the index is negative or past the end.
///
/// ```
/// let stream = hip_rt::Device::new(0)?.stream()?;
/// let (values, indices) = (stream.upload(&[10, 20, 30])?, stream.upload(&[2, 0, 3, -1])?);
/// let mut out = stream.zeros::<i32>(4)?;
/// hip_kernels::gather(&values, &indices, -1, &mut out)?;
/// assert_eq!(out.to_vec()?, [30, 10, -1, -1]);
/// # Ok::<(), hip_rt::Error>(())
/// ```
///
/// # Errors
///
/// If `out` is not as long as `indices`, the streams differ, or an element does not have 1, 2, 4,
/// 8 or 16 bytes. Others can be gathered as rows of their parts, by [`gather_rows`].
#[track_caller]
pub fn gather<T: Pod, I: Index>(
    values: &DeviceSlice<T>,
    indices: &DeviceSlice<I>,
    fallback: T,
    out: &mut DeviceSlice<T>,
) -> Result<()> {
    let len = out.len();
    gather_rows(&*values.matrix(values.len(), 1)?, indices, fallback, &mut *out.matrix_mut(len, 1)?)
}

/// Queues copying row `indices[i]` of `matrix` to row `i` of `out`. Where the index is negative or
/// past the end, the row is filled with `fallback`.
///
/// # Errors
///
/// If `out` does not have a row for each index and the columns of `matrix`, and as for [`gather`].
#[track_caller]
pub fn gather_rows<T: Pod, I: Index>(
    matrix: &DeviceMatrix<T>,
    indices: &DeviceSlice<I>,
    fallback: T,
    out: &mut DeviceMatrix<T>,
) -> Result<()> {
    let (rows, cols, size) = (indices.len(), matrix.cols(), size_of::<T>());
    if (out.rows(), out.cols()) != (rows, cols) {
        let (out_rows, out_cols) = (out.rows(), out.cols());
        let problem = format!(
            "cannot gather {rows} x {cols} elements into {out_rows} x {out_cols}: the shapes differ"
        );
        return Err(Cause::Shape(problem).into());
    }
    if !size.is_power_of_two() || size > PACK_BYTES {
        let problem = format!(
            "cannot gather elements of {size} bytes, only of 1, 2, 4, 8 or 16: \
             gather rows of their parts"
        );
        return Err(Cause::Invalid(problem).into());
    }
    let (in_pitch, out_pitch) = (pitch_bytes(matrix), pitch_bytes(out));
    let word =
        widest([cols * size, in_pitch, out_pitch, matrix.as_ptr().addr(), out.as_ptr().addr()]);
    let pattern: [u8; PACK_BYTES] = std::array::from_fn(|i| bytes_of(&fallback)[i % size]);
    let plan = kernels::GatherPlan {
        len: rows * cols * size / word,
        cols: cols * size / word,
        in_pitch: in_pitch / word,
        out_pitch: out_pitch / word,
        limit: (matrix.rows() as u64).min(I::LARGEST.saturating_add(1)),
        fallback: cast(pattern),
        wide: I::WIDE,
    };
    let (stream, grid) =
        (out.stream().clone(), blocks(plan.len.div_ceil(kernels::GATHER_WORDS as usize)));
    let args = [Arg::input(matrix), Arg::input(indices), Arg::output(out), Arg::value(&plan)];
    // SAFETY: the plan is that of the three arrays, and the kernel checks each index against it.
    unsafe { instance!(gather_rows, word).launch(&stream, grid, args) }
}
