//! Plans a reduction over rows, or over a whole matrix that is not one row. docs/row-sum.md has
//! the measurements behind the rules.

use super::declared::{FEWEST_LANES, GROUP, LongRows, MOST_INPUTS, ShortRows};
use super::plan::{Job, Plan};
use crate::card::percent;
use crate::grid::{BATCH, BLOCK, LINE_BYTES, LONGEST_CHAIN, PACK_BYTES};
use crate::layout::Layout;

pub fn plan(job: &Job<'_>) -> Plan {
    let (lead, tuning) = (job.lead(), &job.card.tuning);
    if let Some(lanes) = tiny_lanes(job) {
        return Plan::LongRows(in_one_piece(job, lanes));
    }
    // The wait for memory hides the work on a tile, but a matrix in the cache has no such wait.
    let packs = match job.cached {
        true => tuning.cached_short_row_packs,
        false if job.is_light => tuning.short_row_packs,
        false => tuning.heavy_short_row_packs,
    };
    let is_short = lead.cols < packs * lead.pack();
    let is_close = |&operand: &Layout| {
        operand.pitch_bytes() <= tuning.close_row_bytes || (is_short && job.is_dense(operand))
    };
    let short = if job.operands.iter().all(is_close) { short_rows(job) } else { None };
    short.map_or_else(|| Plan::LongRows(long_rows(job)), Plan::ShortRows)
}

pub fn plan_whole(job: &Job<'_>) -> Plan {
    let (Layout { rows, cols, .. }, tuning) = (job.lead(), &job.card.tuning);
    let mut plan = long_rows(job);
    if cols <= tuning.turn_elements {
        // Every block joins the others, so it needs more work than one narrow row for each group.
        let lanes = lanes_for_one_batch(cols);
        let turns = rows * lanes / (job.card.resident_blocks() * BLOCK);
        plan = LongRows { turns: turns.clamp(1, tuning.turns) as u32, ..in_one_piece(job, lanes) };
    }
    Plan::LongRows(LongRows { whole_blocks: plan.blocks() as u32, ..plan })
}

/// Shares the tile out among the operands, if it holds enough of their rows.
fn short_rows(job: &Job<'_>) -> Option<ShortRows> {
    let (lead, tuning) = (job.lead(), &job.card.tuning);
    // A run that may start anywhere takes up to a pack more than its length.
    let packs = |operand: &Layout, rows: usize, is_ragged: bool| {
        let bytes = if operand.pitch == 0 { operand.bytes() } else { rows * operand.pitch_bytes() };
        bytes.div_ceil(PACK_BYTES) + usize::from(is_ragged || !operand.aligned)
    };
    let row_bytes: usize = job.operands.iter().map(Layout::pitch_bytes).sum();
    // Ragged parts are also rounded up to whole packs.
    let fitting = |is_ragged: bool| {
        let fixed = |operand| packs(operand, 0, is_ragged) + usize::from(is_ragged);
        let room =
            (tuning.tile_bytes / PACK_BYTES).saturating_sub(job.operands.iter().map(fixed).sum());
        job.operands[1..].iter().map(rows_of_a_part).fold(room * PACK_BYTES / row_bytes, usize::min)
    };
    // Unless that leaves much of them empty, all tiles start equally aligned, and those of narrow
    // rows on the same place in a cache line.
    let is_narrow = lead.pitch_bytes() <= LINE_BYTES / 2;
    let own_period = lead.period(if is_narrow { LINE_BYTES } else { PACK_BYTES });
    let period =
        job.operands.iter().map(|each| each.period(PACK_BYTES)).fold(own_period, usize::max);
    let even = fitting(false) / period * period;
    let is_ragged = even * 100 < fitting(true) * tuning.even_tile_percent;
    let most = if is_ragged { fitting(true) } else { even };
    let is_full = most * row_bytes >= percent(tuning.tile_fill_percent, tuning.tile_bytes);
    if most == 0 || !(is_full || lead.pitch_bytes() <= tuning.close_row_bytes) {
        return None;
    }
    let tile_rows = most.min(lead.rows.div_ceil(job.card.units).max(BLOCK) / period * period);
    let mut parts = [0; MOST_INPUTS];
    for index in 1..job.operands.len() {
        let before = packs(&job.operands[index - 1], tile_rows, is_ragged);
        parts[index] = parts[index - 1] + before as u16;
    }
    let lanes = (BLOCK / tile_rows).min(lead.cols / GROUP).clamp(1, tuning.tile_lanes);
    // Results too large to stay in the cache are written back sooner with plain loads.
    let most_results = percent(tuning.tile_streaming_percent, job.card.cache);
    Some(ShortRows {
        rows: lead.rows,
        cols: lead.cols as u32,
        tile_rows: tile_rows as u32,
        lane_bits: lanes.ilog2(),
        parts,
        streaming: job.streams() && lead.rows * job.result_size <= most_results,
    })
}

/// The most rows that a block can load of an operand other than the first.
fn rows_of_a_part(operand: &Layout) -> usize {
    const BYTES: usize = BLOCK * BATCH / 2 * PACK_BYTES;
    match operand.pitch_bytes() {
        0 if operand.bytes() > BYTES => 0,
        0 => usize::MAX,
        bytes => BYTES / bytes,
    }
}

fn long_rows(job: &Job<'_>) -> LongRows {
    let (lead, tuning) = (job.lead(), &job.card.tuning);
    let packs = lead.cols / lead.pack();
    let wanted = packs.div_ceil(BLOCK * tuning.piece_lane_packs);
    let pieces = match job.cached {
        false if wanted > tuning.whole_row_pieces => wanted,
        true if wanted > tuning.cached_whole_row_pieces => {
            wanted.min(job.card.busy_blocks() / lead.rows)
        }
        _ => 1,
    };
    let pieces = pieces.max(packs.div_ceil(BLOCK * BATCH * LONGEST_CHAIN));
    if pieces <= 1 {
        return in_one_piece(job, lanes(job));
    }
    let kept = percent(tuning.repeated_row_percent, job.card.cache);
    LongRows {
        pieces: pieces as u32,
        by_piece: job.operands.iter().any(|operand| operand.pitch == 0 && operand.bytes() > kept),
        piece_packs: packs.div_ceil(pieces).next_multiple_of(BLOCK) as u32,
        ..in_one_piece(job, BLOCK)
    }
}

fn in_one_piece(job: &Job<'_>, lanes: usize) -> LongRows {
    let lead = job.lead();
    LongRows {
        rows: lead.rows,
        cols: lead.cols,
        lane_bits: lanes.ilog2(),
        pieces: 1,
        piece_packs: (lead.cols / lead.pack()) as u32,
        whole_blocks: 0,
        turns: 1,
        by_piece: false,
        streaming: job.streams(),
    }
}

/// The threads to a row that leave each one batch of single elements.
fn lanes_for_one_batch(cols: usize) -> usize {
    cols.div_ceil(BATCH).next_power_of_two().max(FEWEST_LANES)
}

/// That many, if all of them run at once.
fn tiny_lanes(job: &Job<'_>) -> Option<usize> {
    let lanes = lanes_for_one_batch(job.lead().cols);
    (lanes <= BLOCK && job.lead().rows * lanes <= job.card.busy_blocks() * BLOCK).then_some(lanes)
}

/// The threads that share a row of one piece.
fn lanes(job: &Job<'_>) -> usize {
    let (lead, card, tuning) = (job.lead(), &job.card, &job.card.tuning);
    let packs = lead.cols / lead.pack();
    let blocks = |lanes: usize| (lead.rows * lanes).div_ceil(BLOCK);
    let mut lanes =
        packs.div_ceil(tuning.lane_packs).next_power_of_two().clamp(FEWEST_LANES, BLOCK);
    // Few rows are spread over more of the device.
    let spread = percent(tuning.spread_percent, card.units);
    while lanes < BLOCK && packs > lanes * BATCH && blocks(lanes) < spread {
        lanes *= 2;
    }
    // The cache serves blocks best if they all run at once.
    while job.cached
        && blocks(lanes) > percent(tuning.cached_row_blocks_percent, card.resident_blocks())
        && lanes * PACK_BYTES > LINE_BYTES
        && packs <= lanes / 2 * BATCH * LONGEST_CHAIN
    {
        lanes /= 2;
    }
    lanes
}
