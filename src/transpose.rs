//! The transpose, by the kernel of kernels/transpose.cpp.

use hip_rt::{Arg, Cause, DeviceMatrix, Pod, Result};

use crate::grid::blocks;
use crate::word::{instance, pitch_bytes, widest};

mod kernels {
    hip_rt::include_kernels!("transpose");
}

/// Queues `out[j][i] = matrix[i][j]`, for elements of any type.
///
/// ```
/// let stream = hip_rt::Device::new(0)?.stream()?;
/// let values = stream.upload(&[1, 2, 3, 4, 5, 6])?;
/// let mut out = stream.zeros::<i32>(6)?;
/// hip_kernels::transpose(&*values.matrix(2, 3)?, &mut *out.matrix_mut(3, 2)?)?;
/// assert_eq!(out.to_vec()?, [1, 4, 2, 5, 3, 6]);
/// # Ok::<(), hip_rt::Error>(())
/// ```
///
/// # Errors
///
/// If `out` does not have the transposed shape, or belongs to another stream.
#[track_caller]
pub fn transpose<T: Pod>(matrix: &DeviceMatrix<T>, out: &mut DeviceMatrix<T>) -> Result<()> {
    let (rows, cols, out_rows, out_cols) = (matrix.rows(), matrix.cols(), out.rows(), out.cols());
    if (out_rows, out_cols) != (cols, rows) {
        let problem = format!(
            "cannot transpose a {rows} x {cols} matrix into {out_rows} x {out_cols}: \
             it needs {cols} x {rows}"
        );
        return Err(Cause::Shape(problem).into());
    }
    let word = widest([size_of::<T>(), matrix.as_ptr().addr(), out.as_ptr().addr()]);
    let words = size_of::<T>() / word;
    let (tile_rows, tile_cols) = tile(rows.max(1), cols.max(1), word);
    let aligned = (out.as_ptr().addr() | pitch_bytes(out)) % SECTOR_BYTES == 0;
    let slack =
        if aligned || words != 1 || tile_rows >= rows { 0 } else { SECTOR_BYTES / word - 1 };
    let (down, across) = ((rows + slack).div_ceil(tile_rows), cols.div_ceil(tile_cols));
    // A column of the tile then lies in many banks.
    let tile_pitch = tile_cols + usize::from(tile_cols % 8 == 0);
    let plan = kernels::TransposePlan {
        rows,
        cols,
        in_pitch: pitch_bytes(matrix) / word,
        out_pitch: pitch_bytes(out) / word,
        words: words as u32,
        tile_rows: tile_rows as u32,
        tile_cols: tile_cols as u32,
        tile_pitch: tile_pitch as u32,
        tiles_down: down as u32,
        tiles_across: across as u32,
        slack: slack as u32,
        down_first: down < across,
    };
    let grid = blocks(down * across * words).shared::<u8>((tile_rows + slack) * tile_pitch * word);
    let stream = out.stream().clone();
    let args = [Arg::input(matrix), Arg::output(out), Arg::value(&plan)];
    // SAFETY: the plan is that of both matrices, and the padded tile fits in the shared memory.
    unsafe { instance!(transpose, word).launch(&stream, grid, args) }
}

/// The least that the memory writes without reading it first.
const SECTOR_BYTES: usize = 32;

/// The rows and columns of a tile. A short side of the matrix is not cut.
fn tile(rows: usize, cols: usize, word: usize) -> (usize, usize) {
    let (height, width) = match word {
        1 => (128, 128),
        2 => (128, 64),
        4 => (64, 64),
        8 => (64, 32),
        _ => (32, 32),
    };
    let other_side = |side: usize| (height * width / side / 32).max(1) * 32;
    if cols <= width * 3 / 2 {
        (other_side(cols).min(rows), cols)
    } else if rows <= height * 3 / 2 {
        (rows, other_side(rows).min(cols))
    } else {
        (height, cols.div_ceil(cols.div_ceil(width)))
    }
}
