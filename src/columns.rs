//! Chooses, sizes and launches a kernel of kernels/column_sums.hpp.

use std::iter::successors;

use hip_rt::{DeviceSlice, Result};

use crate::card::Card;
use crate::grid::{BATCH, BLOCK, LINE_BYTES, LONGEST_CHAIN, PACK_BYTES, blocks, writing};
use crate::kernels::{
    LongColumns, ShortColumns, sum_long_columns, sum_long_rows, sum_short_columns, sum_short_rows,
};
use crate::layout::Layout;
use crate::scratch::Scratch;
use crate::terms::Terms;
use crate::{Summable, rows, sums};

/// Joining pieces costs about as much as this many batches.
const JOINING: usize = 8;

pub enum Plan {
    Short(ShortColumns),
    Long(LongColumns),
}

#[track_caller]
pub fn sum<T: Summable>(
    terms: Terms<'_, T>,
    sums: &mut DeviceSlice<T::Sum>,
    card: Card,
) -> Result<()>
where
    (): sum_short_columns::Instance<T, T::Sum>
        + sum_long_columns::Instance<T, T::Sum>
        + sum_short_rows::Instance<T, T::Sum>
        + sum_long_rows::Instance<T, T::Sum>,
{
    let layout = terms.layout();
    sums::check_len(sums, layout.cols, "columns")?;
    if layout.bytes() == 0 {
        return sums::of_nothing(terms.matrix(), sums);
    }
    if let Some(transposed) = layout.transposed() {
        // SAFETY: it covers the same elements, and has a row for each column.
        return unsafe { rows::launch(terms, transposed, sums, card) };
    }

    let stream = sums.stream().clone();
    let (x, in_place) = terms.arguments();
    match plan(layout, card) {
        Plan::Short(plan) => {
            let grid = writing::<T::Sum>(plan.cols, 1);
            // SAFETY: the plan has the matrix's shape, and there is a sum for each column.
            unsafe { sum_short_columns(&stream, grid, x, in_place, sums, plan) }
        }
        Plan::Long(plan) => {
            let (strips, pieces) = (plan.strips as usize, plan.pieces as usize);
            let width = (plan.strip_width / plan.fold) as usize;
            let mut scratch = Scratch::new::<T>(&stream, strips, pieces, width)?;
            let (grid, (partials, tickets)) = (blocks(strips * pieces), scratch.arguments());
            // SAFETY: as above, the threads fit in a block, and the scratch has room for each.
            unsafe { sum_long_columns(&stream, grid, x, in_place, sums, plan, partials, tickets) }
        }
    }
}

pub fn plan(layout: Layout, card: Card) -> Plan {
    let Layout { rows, cols, pitch, .. } = layout;
    // The long kernel needs a few batches of each alignment that the rows have. The short one
    // has a thread for each pack of sums, so it needs a wide matrix to keep the device busy.
    let period = layout.period(PACK_BYTES);
    let threads = card.resident_blocks() * BLOCK / if card.caches(layout) { period } else { 1 };
    let (few, wide) = (4 * BATCH * period, cols / layout.pack() >= threads);
    if rows <= 2 * BATCH || (wide && rows <= few) {
        let rows = rows as u32;
        return Plan::Short(ShortColumns { rows, cols, pitch });
    }
    let strip = folded(layout, card).unwrap_or_else(|| strip(layout, card));
    let strips = cols.div_ceil(strip.width);
    Plan::Long(LongColumns {
        rows,
        cols,
        pitch,
        fold: strip.fold as u32,
        strips: strips as u32,
        strip_width: strip.width as u32,
        pieces: pieces(layout, &strip, card) as u32,
        lanes: strip.lanes as u32,
        height: strip.height as u32,
        streaming: layout.is_dense() && !card.caches(layout),
    })
}

/// How the threads of a block lie on the matrix. `LongColumns` explains the fields.
struct Strip {
    fold: usize,
    width: usize,
    lanes: usize,
    height: usize,
}

/// Lines of several whole rows, if a narrow matrix has such lines that use most of a block.
fn folded(layout: Layout, card: Card) -> Option<Strip> {
    let widest = if card.caches(layout) { 8 } else { 32 };
    if layout.cols >= widest * layout.pack() || !layout.is_dense() {
        return None;
    }
    let spare = usize::from(!layout.aligned);
    let most = (BLOCK - spare) * layout.pack() / layout.pitch;
    // No cache line is fetched twice if a line of the matrix is a whole number of them.
    [LINE_BYTES, LONGEST_CHAIN, PACK_BYTES].into_iter().find_map(|bytes| {
        let fold = most - most % layout.period(bytes);
        let width = fold * layout.pitch;
        let lanes = width / layout.pack() + spare;
        (lanes >= BLOCK / 4 * 3).then_some(Strip { fold, width, lanes, height: 1 })
    })
}

fn strip(layout: Layout, card: Card) -> Strip {
    let (packs, period) = (layout.cols.div_ceil(layout.pack()), layout.period(PACK_BYTES));
    // Rows that do not start on a pack spill into one more.
    let spare = usize::from(!layout.aligned || period > 1);
    let strips = |lanes: usize| packs.div_ceil(lanes - spare);
    // Memory wants long runs. The cache does not, and narrow strips may need no pieces.
    let cached = card.caches(layout);
    let narrowest = match cached {
        false => 32,
        true if layout.rows > JOINING * BATCH * BLOCK / (2 << spare) => 16,
        true => 2 << spare,
    };
    // The widest that needs one batch, or fills the device with no pieces.
    let suits = |&lanes: &usize| match cached {
        _ if BLOCK / lanes * BATCH >= layout.rows => true,
        false => card.is_filled_by(strips(lanes)),
        true if lanes <= 8 => strips(lanes) >= card.units,
        true => strips(lanes) >= card.busy_blocks(),
    };
    let halved = successors(Some(BLOCK / period), |lanes| Some(lanes / 2));
    let lanes = halved.take_while(|&lanes| lanes > narrowest).find(suits).unwrap_or(narrowest);
    // Strips of equal width share the work evenly, but only whole ones keep to cache lines.
    let even = spare > 0 || strips(lanes) < 4;
    let width = if even { packs.div_ceil(strips(lanes)) } else { lanes };
    Strip {
        fold: 1,
        width: width * layout.pack(),
        lanes: width + spare,
        height: BLOCK / (width + spare) / period * period,
    }
}

fn pieces(layout: Layout, strip: &Strip, card: Card) -> usize {
    let strips = layout.cols.div_ceil(strip.width);
    let batches = layout.rows.div_ceil(strip.fold * strip.height * BATCH);
    let resident = card.resident_blocks();
    let pieces = if batches <= JOINING {
        1
    } else if strips < card.busy_blocks() {
        // All run at once, and so end together. Full blocks do best if they leave some room.
        let full = strip.lanes * strip.height > BLOCK / 8 * 7;
        let blocks = if full { resident * 3 / 4 } else { resident };
        (blocks / strips).max(card.busy_blocks().div_ceil(strips)).min(batches / 2)
    } else if (resident + 1..resident * 3 / 2).contains(&strips) && !card.caches(layout) {
        // The few that start late would run alone, so all are made short.
        (batches / JOINING).min(5)
    } else {
        1
    };
    pieces.max(batches.div_ceil(LONGEST_CHAIN))
}
