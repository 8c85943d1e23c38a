//! Running sums, by the kernel of kernels/scan.cpp.

use hip_rt::{Arg, Cause, DeviceMatrix, DeviceSlice, Pod, Result};

use crate::Summable;
use crate::card::Card;
use crate::grid::{BLOCK, LINE_BYTES, PACK_BYTES, blocks};
use crate::instance::instance;

mod kernels {
    hip_rt::include_kernels!("scan");
}

use kernels::{LEVELS, NODE_WORDS, ScanPlan};

/// A tile has this many bytes for each pack that a thread takes.
const PACK_ROW_BYTES: usize = BLOCK * PACK_BYTES;

/// Whether a running sum includes the element at its own place.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Scan {
    /// `out[i] = x[0] + … + x[i]`, as NumPy's `cumsum`.
    Inclusive,
    /// `out[i] = x[0] + … + x[i - 1]`, so `out[0]` is zero.
    Exclusive,
}

/// Queues the running sums of `values`. Each is as accurate as a [sum](crate#accuracy) of its own
/// terms, and has the same bits on every run.
///
/// ```
/// use hip_kernels::Scan;
///
/// let stream = hip_rt::Device::new(0)?.stream()?;
/// let lengths = stream.upload(&[3, 0, 4, 1])?;
/// let mut offsets = stream.zeros::<i64>(4)?;
/// hip_kernels::scan(&lengths, Scan::Exclusive, &mut offsets)?;
/// assert_eq!(offsets.to_vec()?, [0, 3, 3, 7]);
/// # Ok::<(), hip_rt::Error>(())
/// ```
///
/// # Errors
///
/// If the lengths or the streams differ.
#[track_caller]
pub fn scan<T: Summable>(
    values: &DeviceSlice<T>,
    kind: Scan,
    out: &mut DeviceSlice<T::Sum>,
) -> Result<()> {
    let (len, out_len) = (values.len(), out.len());
    if len != out_len {
        let problem = format!("cannot scan {len} elements into {out_len}: the lengths differ");
        return Err(Cause::Shape(problem).into());
    }
    row_scans(&*values.matrix(1, len)?, kind, &mut *out.matrix_mut(1, len)?)
}

/// Queues a [`scan`] of each row.
///
/// # Errors
///
/// If the shapes or the streams differ.
#[track_caller]
pub fn row_scans<T: Summable>(
    matrix: &DeviceMatrix<T>,
    kind: Scan,
    out: &mut DeviceMatrix<T::Sum>,
) -> Result<()> {
    let (rows, cols, out_rows, out_cols) = (matrix.rows(), matrix.cols(), out.rows(), out.cols());
    if (rows, cols) != (out_rows, out_cols) {
        let problem = format!(
            "cannot scan a {rows} x {cols} matrix into {out_rows} x {out_cols}: the shapes differ"
        );
        return Err(Cause::Shape(problem).into());
    }
    let card = Card::of(out.stream())?;
    // Larger tiles would leave room for only two on a compute unit.
    let most = out.stream().device().properties().shared_per_unit / 3 / PACK_ROW_BYTES;
    let packs = packs::<T>(rows * cols, cols, most, card);
    launch(matrix, kind, out, packs, card.tuning.scan_prefetch_bytes)
}

/// The packs of sums that a thread takes, an odd number.
fn packs<T: Summable>(len: usize, cols: usize, most: usize, card: Card) -> usize {
    let (bytes, row_bytes) = (len * size_of::<T::Sum>(), cols * size_of::<T::Sum>());
    let widening = size_of::<T::Sum>() / size_of::<T>();
    let most = most.min(card.tuning.long_scan_packs) | 1;
    let to_fill = (bytes.div_ceil(PACK_ROW_BYTES * card.units) | 1).min(most);
    let least = to_fill.min((card.tuning.scan_packs * widening) | 1);
    // The smallest tile that whole rows fill well, since such tiles wait for no other.
    let filled = |packs: usize| {
        let room = packs * PACK_ROW_BYTES - LINE_BYTES;
        room - room % row_bytes.max(1)
    };
    let suits = |&packs: &usize| filled(packs) * 4 >= packs * PACK_ROW_BYTES * 3;
    let fallback = if filled(most) > 0 { most } else { to_fill };
    (least..=most).step_by(2).find(suits).unwrap_or(fallback)
}

/// The shapes must be the same, and `packs` from 1 to 11.
#[track_caller]
fn launch<T: Summable>(
    matrix: &DeviceMatrix<T>,
    kind: Scan,
    out: &mut DeviceMatrix<T::Sum>,
    packs: usize,
    ahead_bytes: usize,
) -> Result<()> {
    let (stream, size) = (out.stream().clone(), size_of::<T::Sum>());
    let (len, cols) = (matrix.rows() * matrix.cols(), matrix.cols().max(1));
    let (slots, line) = (packs * PACK_ROW_BYTES / size, LINE_BYTES / size);
    let whole_rows = (slots - line) / cols;
    let linked = whole_rows == 0 && len > 0;
    let (tile_len, tiles) = if linked {
        (slots, (out.as_ptr().addr() / size % line + len).div_ceil(slots))
    } else {
        (whole_rows * cols, matrix.rows().min(len).div_ceil(whole_rows.max(1)))
    };
    // With waves of 64, the tree has four levels.
    if linked && cols.div_ceil(slots) >= 1 << 24 {
        return Err(Cause::Invalid(format!("cannot scan rows of {cols} elements")).into());
    }
    let plan = ScanPlan {
        len,
        cols,
        in_gap: gap(matrix),
        out_gap: gap(out),
        tiles: tiles as u32,
        packs: packs as u32,
        tile_len: tile_len as u32,
        ahead: if gap(matrix) == 0 { ahead_bytes / size } else { 0 } as u32,
        exclusive: kind == Scan::Exclusive,
    };
    let nodes: usize = (0..LEVELS).map(|level| (tiles >> (5 * level)) + 1).sum();
    let words = LINE_BYTES / 8 + nodes * NODE_WORDS as usize;
    let mut scratch = if linked { Some(stream.zeros::<u64>(words)?) } else { None };
    let scratch = scratch.as_deref_mut().map_or(Arg::null(), Arg::output);
    let args = [Arg::input(matrix), Arg::output(out), Arg::value(&plan), scratch];
    let grid = blocks(tiles).shared::<T::Sum>(slots);
    // SAFETY: the plan is that of both matrices, and the scratch has a zeroed place for each node.
    unsafe { instance!(scan_rows, T, Sum).launch(&stream, grid, args) }
}

fn gap<T: Pod>(matrix: &DeviceMatrix<T>) -> usize {
    if matrix.rows() > 1 { matrix.pitch() - matrix.cols() } else { 0 }
}

/// Small tiles reach the third level of the tree at a size that suits a test.
#[test]
fn rows_of_thousands_of_tiles() -> Result<()> {
    let stream = hip_rt::Device::new(0)?.stream()?;
    let wave = stream.device().properties().wave_width;
    let (tile, short) = (BLOCK * PACK_BYTES / 8, 5);
    for (rows, cols) in
        [(1, (wave * wave + wave + 2) * tile + short), (5, (wave + 1) * tile - short)]
    {
        let values = Vec::from_iter((0..rows * cols).map(|i| i as i32 % 1009));
        let (on_device, mut out) = (stream.upload(&values)?, stream.zeros(rows * cols)?);
        let matrix = on_device.matrix(rows, cols)?;
        launch(&matrix, Scan::Exclusive, &mut *out.matrix_mut(rows, cols)?, 1, 0)?;
        let (mut sum, out) = (0, out.to_vec()?);
        for i in 0..rows * cols {
            sum = if i % cols == 0 { 0 } else { sum + i64::from(values[i - 1]) };
            assert_eq!(out[i], sum, "element {i} of {rows} x {cols}");
        }
    }
    Ok(())
}
