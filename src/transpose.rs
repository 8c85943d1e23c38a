//! The transpose, by the kernel of kernels/transpose.cpp.

use hip_rt::{Arg, Cause, DeviceMatrix, Pod, Result};

use crate::card::Card;
use crate::grid::{BLOCK, blocks};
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
    let stream = out.stream().clone();
    let area = Card::of(&stream)?.tuning.transpose_tile_bytes / word;
    let aligned = (out.as_ptr().addr() | pitch_bytes(out)) % SECTOR_BYTES == 0;
    let slack = if aligned || words != 1 { 0 } else { SECTOR_BYTES / word - 1 };
    let (tile_rows, tile_cols) = tile(rows.max(1), cols.max(1), area, slack);
    let slack = if tile_rows >= rows { 0 } else { slack };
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
        // Tiles that share a cache line should run at about the same time.
        down_first: down <= 4 * across,
    };
    let grid = blocks(down * across * words).shared::<u8>((tile_rows + slack) * tile_pitch * word);
    let args = [Arg::input(matrix), Arg::output(out), Arg::value(&plan)];
    // SAFETY: the plan is that of both matrices, and the padded tile fits in the shared memory.
    unsafe { instance!(transpose, word).launch(&stream, grid, args) }
}

/// The least that the memory writes without reading it first.
const SECTOR_BYTES: usize = 32;

/// The rows and columns of a tile of about `area` elements. A short side of the matrix is not cut.
/// If the rows are, a tile has a multiple of `slack + 1` of them.
fn tile(rows: usize, cols: usize, area: usize, slack: usize) -> (usize, usize) {
    let width = 1 << (area.ilog2() / 2);
    let height = (1 << area.ilog2()) / width;
    let other_side = |side: usize| match area / side {
        len if side <= kernels::FEW_RUNS as usize => len.next_multiple_of(32),
        len => (len * 2 / 3).next_power_of_two().clamp(32, BLOCK),
    };
    let even_part = |len: usize, most: usize| len.div_ceil(len.div_ceil(most));
    if cols <= width * 9 / 8 {
        (other_side(cols).min(rows), cols)
    } else if rows <= height * 9 / 8 {
        (rows, other_side(rows).min(cols))
    } else {
        let whole_sectors = (slack + 1).max(height / 8);
        let tile_cols = if cols > 8 * width { width } else { even_part(cols, width) };
        (even_part(rows + slack, height).next_multiple_of(whole_sectors), tile_cols)
    }
}
