//! The maps that need no feature: `add`, and fills, which map the identity over an element's words.

use hip_rt::bytemuck::{bytes_of, pod_read_unaligned};
use hip_rt::{DeviceMatrix, DeviceSlice, Pod, Result};

use crate::kernels::{Word, plus, same};
use crate::{Broadcast, Operand, Summable};

/// Queues `out[i] = a[i] + b[i]`. Integers wrap. The feature `arithmetic` has it for matrices, rows
/// and scalars too.
///
/// ```
/// let stream = hip_rt::Device::new(0)?.stream()?;
/// let (a, b) = (stream.upload(&[1, 2, 3])?, stream.upload(&[10, 20, 30])?);
/// let mut out = stream.zeros::<i32>(3)?;
/// hip_kernels::add(&a, &b, &mut out)?;
/// assert_eq!(out.to_vec()?, [11, 22, 33]);
/// # Ok::<(), hip_rt::Error>(())
/// ```
///
/// # Errors
///
/// If the lengths or the streams differ.
#[track_caller]
pub fn add<T: Summable>(
    a: &DeviceSlice<T>,
    b: &DeviceSlice<T>,
    out: &mut DeviceSlice<T>,
) -> Result<()> {
    plus::map(a, b, out)
}

/// Queues setting every element of `out` to `value`.
///
/// ```
/// let stream = hip_rt::Device::new(0)?.stream()?;
/// let mut points = stream.zeros::<[f32; 3]>(2)?;
/// hip_kernels::fill(&mut points, [1.0, 2.0, 3.0])?;
/// assert_eq!(points.to_vec()?, [[1.0, 2.0, 3.0]; 2]);
/// # Ok::<(), hip_rt::Error>(())
/// ```
#[track_caller]
pub fn fill<T: Pod>(out: &mut DeviceSlice<T>, value: T) -> Result<()> {
    fill_bytes(&mut out.as_bytes_mut(), bytes_of(&value))
}

/// Does the same for a matrix, and leaves the gaps between its rows alone.
#[track_caller]
pub fn fill_matrix<T: Pod>(out: &mut DeviceMatrix<T>, value: T) -> Result<()> {
    fill_bytes(&mut out.as_bytes_mut(), bytes_of(&value))
}

/// Chooses the widest word that the element's size and address allow.
#[track_caller]
fn fill_bytes(out: &mut DeviceMatrix<u8>, element: &[u8]) -> Result<()> {
    match (out.as_ptr().addr() | element.len()).trailing_zeros() {
        0 => fill_words::<u8>(&mut *out.cast_mut()?, element),
        1 => fill_words::<u16>(&mut *out.cast_mut()?, element),
        2 => fill_words::<u32>(&mut *out.cast_mut()?, element),
        _ => fill_words::<u64>(&mut *out.cast_mut()?, element),
    }
}

#[track_caller]
fn fill_words<W: Word>(out: &mut DeviceMatrix<W>, element: &[u8]) -> Result<()> {
    let words = element.chunks(size_of::<W>());
    let value = |word: &[u8]| Operand::value(pod_read_unaligned::<W>(word));
    let first = &element[..size_of::<W>()];
    if out.is_empty() || words.clone().all(|word| word == first) {
        return same::map(value(first), out);
    }
    // The words make the first element, that makes the first row, and that the other rows.
    let (mut top, mut below) = out.split_rows_mut(1)?;
    let (mut row, width) = (top.row_mut(0)?, words.len());
    let (mut head, mut tail) = row.split_at_mut(width)?;
    for (index, word) in words.enumerate() {
        same::map(value(word), &mut *head.slice_mut(index..=index)?)?;
    }
    let others = tail.len() / width;
    same::map(head.each_row(), &mut *tail.matrix_mut(others, width)?)?;
    same::map(row.each_row(), &mut below)
}
