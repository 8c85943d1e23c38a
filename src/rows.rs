//! Chooses, sizes and launches a kernel of kernels/row_sums.hpp. docs/row-sum.md has the
//! measurements behind the rules.

use hip_rt::{DeviceSlice, Result};

use crate::card::Card;
use crate::grid::{BATCH, BLOCK, LINE_BYTES, LONGEST_CHAIN, PACK_BYTES, blocks};
use crate::kernels::{self, LongRows, ShortRows, sum_long_rows, sum_short_rows};
use crate::layout::Layout;
use crate::scratch::Scratch;
use crate::terms::Terms;
use crate::{Summable, sums};

/// The most elements that a thread of the short kernel adds for one sum.
const ALONE: usize = 160;
const FEWEST_LANES: usize = kernels::FEWEST_LANES as usize;

pub enum Plan {
    Short(ShortRows),
    Long(LongRows),
}

#[track_caller]
pub fn sum<T: Summable>(
    terms: Terms<'_, T>,
    sums: &mut DeviceSlice<T::Sum>,
    card: Card,
) -> Result<()>
where
    (): sum_short_rows::Instance<T, T::Sum> + sum_long_rows::Instance<T, T::Sum>,
{
    let layout = terms.layout();
    sums::check_len(sums, layout.rows, "rows")?;
    if layout.bytes() == 0 {
        return sums::of_nothing(terms.matrix(), sums);
    }
    // SAFETY: the layout is the matrix's own, and there is a sum for each row.
    unsafe { launch(terms, layout, sums, card) }
}

/// # Safety
///
/// `layout` is not empty and covers only elements of `terms`, and `sums` has one for each row.
#[track_caller]
pub unsafe fn launch<T: Summable>(
    terms: Terms<'_, T>,
    layout: Layout,
    sums: &mut DeviceSlice<T::Sum>,
    card: Card,
) -> Result<()>
where
    (): sum_short_rows::Instance<T, T::Sum> + sum_long_rows::Instance<T, T::Sum>,
{
    let stream = sums.stream().clone();
    let (x, in_place) = terms.arguments();
    match plan(layout, size_of::<T::Sum>(), card) {
        Plan::Short(plan) => {
            let grid = blocks(plan.rows.div_ceil(plan.tile_rows as usize));
            // SAFETY: the caller's promise, and a block's rows fit in its tile.
            unsafe { sum_short_rows(&stream, grid, x, in_place, sums, plan) }
        }
        Plan::Long(plan) => {
            let (bands, pieces) =
                (plan.rows.div_ceil(BLOCK >> plan.lane_bits), plan.pieces as usize);
            let mut scratch = Scratch::new::<T>(&stream, bands, pieces, 1)?;
            let (grid, (partials, tickets)) = (blocks(bands * pieces), scratch.arguments());
            // SAFETY: the caller's promise, and the scratch has room for each block.
            unsafe { sum_long_rows(&stream, grid, x, in_place, sums, plan, partials, tickets) }
        }
    }
}

pub fn plan(layout: Layout, sum_size: usize, card: Card) -> Plan {
    let pitch_bytes = layout.pitch * layout.size;
    // A thread of the short kernel sums a row alone. The wait for memory hides that, but a matrix
    // in the cache has no such wait.
    let packs = if card.caches(layout) { 12 } else { 32 };
    let short = layout.cols < (packs * layout.pack()).min(ALONE);
    let close = pitch_bytes <= LINE_BYTES || (short && layout.is_dense());
    if close && tiny_lanes(layout, card).is_none() {
        Plan::Short(short_rows(layout, sum_size, card))
    } else {
        Plan::Long(long_rows(layout, card))
    }
}

fn short_rows(layout: Layout, sum_size: usize, card: Card) -> ShortRows {
    let Layout { rows, pitch, .. } = layout;
    // An unaligned run takes up to a pack more than its length.
    let tile = (BLOCK * BATCH - usize::from(!layout.aligned)) * layout.pack();
    let period = layout.period(if pitch <= layout.pack() * 4 { LINE_BYTES } else { PACK_BYTES });
    let filling = (tile / pitch).min(rows.div_ceil(card.units).max(BLOCK));
    ShortRows {
        rows,
        cols: layout.cols as u32,
        pitch: pitch as u32,
        tile_rows: (filling / period * period) as u32,
        // Sums too large to stay in the cache are written back sooner with plain loads.
        streaming: !card.caches(layout) && rows * sum_size <= card.cache / 5 * 2,
    }
}

fn long_rows(layout: Layout, card: Card) -> LongRows {
    let Layout { rows, cols, pitch, .. } = layout;
    let packs = cols / layout.pack();
    // Joining pieces costs about two rounds of loads from memory, or five from the cache.
    let (rounds, cached) = (packs.div_ceil(BLOCK * card.lane_packs), card.caches(layout));
    let pieces = match cached {
        false if rounds > 2 => rounds,
        true if rounds > 5 => rounds.min(card.busy_blocks() / rows),
        _ => 1,
    };
    let pieces = pieces.max(packs.div_ceil(BLOCK * BATCH * LONGEST_CHAIN)).max(1);
    LongRows {
        rows,
        cols,
        pitch,
        lane_bits: if pieces > 1 {
            BLOCK
        } else {
            tiny_lanes(layout, card).unwrap_or_else(|| lanes(layout, card))
        }
        .ilog2(),
        pieces: pieces as u32,
        piece_packs: packs.div_ceil(pieces).next_multiple_of(BLOCK) as u32,
        streaming: !cached,
    }
}

/// The threads to a row that leave each one batch of elements, if all of them run at once.
fn tiny_lanes(layout: Layout, card: Card) -> Option<usize> {
    let lanes = layout.cols.div_ceil(BATCH).next_power_of_two().max(FEWEST_LANES);
    (lanes <= BLOCK && layout.rows * lanes <= card.busy_blocks() * BLOCK).then_some(lanes)
}

/// The threads that share a row of one piece.
fn lanes(layout: Layout, card: Card) -> usize {
    let packs = layout.cols / layout.pack();
    let blocks = |lanes: usize| (layout.rows * lanes).div_ceil(BLOCK);
    let mut lanes = packs.div_ceil(card.lane_packs).next_power_of_two().clamp(FEWEST_LANES, BLOCK);
    // Few rows are spread over more of the device.
    while lanes < BLOCK && packs > lanes * BATCH && blocks(lanes) < card.units / 2 {
        lanes *= 2;
    }
    // The cache serves blocks best if they all run at once.
    while card.caches(layout)
        && blocks(lanes) > card.resident_blocks() * 3 / 4
        && lanes * PACK_BYTES > LINE_BYTES
        && packs <= lanes / 2 * BATCH * LONGEST_CHAIN
    {
        lanes /= 2;
    }
    lanes
}
