//! Lays a map's threads over its output. kernels/map.hpp explains the plan.

use crate::grid::{BLOCK, LINE_BYTES};
use crate::kernels::{MapPlan, STRIP_BLOCKS};
use crate::operand::RawOperand;

/// From this many cache lines on, a row gains more by starting on one than it loses in idle threads.
const ALIGNED_ROW_LINES: usize = 16;
/// From this many strips on, a repeated row may leave the cache before the next row needs it.
const UNCACHED_STRIPS: usize = 8;

/// A map's output.
#[derive(Clone, Copy)]
pub struct Target {
    pub address: usize,
    /// The bytes of an element.
    pub size: usize,
    pub rows: usize,
    pub cols: usize,
    pub pitch: usize,
}

/// The plan and its count of threads, which have `pack` elements each.
pub fn plan(target: Target, operands: &mut [RawOperand], pack: usize) -> (MapPlan, usize) {
    let Target { address, size, mut rows, mut cols, mut pitch } = target;
    let len = rows * cols;
    let flat = |operand: &RawOperand| operand.flattened(rows, cols);
    if (rows <= 1 || pitch == cols) && operands.iter().all(|operand| flat(operand).is_some()) {
        operands.iter_mut().for_each(|operand| *operand = flat(operand).unwrap_or(*operand));
        (rows, cols, pitch) = (1, len, len);
    }
    // The kernel finds an element in the next rows by an offset of 32 bits.
    let is_far = |operand: &RawOperand| {
        operand.row_step.abs_diff(operand.column_step as usize * cols) > i32::MAX as usize / 32
    };
    let strip = STRIP_BLOCKS * BLOCK * pack;
    let is_row = |operand: &RawOperand| (operand.row_step, operand.column_step) == (0, 1);
    let by_strips = rows > 1 && cols >= UNCACHED_STRIPS * strip && operands.iter().any(is_row);
    let by_rows = pitch != cols || by_strips || operands.iter().any(is_far);

    let on_lines =
        size.is_power_of_two() && (!by_rows || cols * size >= ALIGNED_ROW_LINES * LINE_BYTES);
    let boundary = if on_lines { (LINE_BYTES / size).max(pack) } else { pack };
    let lead = address / size % boundary;
    // Rows start this far apart modulo the boundary, so none starts further past one than `furthest`.
    let stride = 1 << (pitch | boundary).trailing_zeros();
    let furthest = lead % stride + boundary - stride;
    let unit = if by_strips { strip } else { boundary };
    let span = if by_rows { (furthest + cols).next_multiple_of(unit) } else { cols };
    let count = if by_rows { rows * span } else { lead + len };

    let period = cols.clamp(1, pack);
    let plan = MapPlan {
        rows,
        cols,
        pitch,
        span,
        len,
        reciprocal: u64::MAX / span.max(1) as u64,
        lead: lead as u32,
        boundary_mask: boundary as u32 - 1,
        period: period as u32,
        period_reciprocal: (1_u32 << 16).div_ceil(period as u32),
        strips: if by_strips { (span / strip) as u32 } else { 0 },
        by_rows,
    };
    (plan, if len == 0 { 0 } else { count.div_ceil(pack) })
}
