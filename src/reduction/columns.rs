//! Plans a reduction over columns.

use std::iter::successors;

use super::declared::{LongColumns, ShortColumns};
use super::plan::{Job, Plan};
use crate::card::percent;
use crate::grid::{BATCH, BLOCK, LINE_BYTES, LONGEST_CHAIN, PACK_BYTES};
use crate::layout::Layout;

/// `results` is the address of the first result.
pub fn plan(job: &Job<'_>, results: usize) -> Plan {
    let (lead, tuning) = (job.lead(), &job.card.tuning);
    let Layout { rows, cols, .. } = lead;
    // The long kernel needs a few batches of each alignment that the rows have. The short one
    // has a thread for each pack of results, so it needs a wide matrix to keep the device busy.
    let period = lead.period(PACK_BYTES);
    let threads = job.card.resident_blocks() * BLOCK / if job.cached { period } else { 1 };
    let is_wide = cols / lead.pack() >= threads;
    if rows <= tuning.short_column_rows || (is_wide && rows <= tuning.wide_column_rows * period) {
        let head = cols.min(results.wrapping_neg() % LINE_BYTES / job.result_size);
        return Plan::ShortColumns(ShortColumns { rows: rows as u32, cols, head: head as u32 });
    }
    let strip = folded(job).unwrap_or_else(|| strip(job));
    Plan::LongColumns(LongColumns {
        rows,
        cols,
        fold: strip.fold as u32,
        strips: cols.div_ceil(strip.width) as u32,
        strip_width: strip.width as u32,
        pieces: pieces(job, &strip) as u32,
        lanes: strip.lanes as u32,
        height: strip.height as u32,
        streaming: job.streams() && job.is_dense(lead),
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
fn folded(job: &Job<'_>) -> Option<Strip> {
    let (lead, tuning) = (job.lead(), &job.card.tuning);
    let widest = if job.cached { tuning.cached_fold_packs } else { tuning.fold_packs };
    if lead.cols >= widest * lead.pack() || !job.is_dense(lead) {
        return None;
    }
    let spare = usize::from(!lead.aligned);
    let most = (BLOCK - spare) * lead.pack() / lead.pitch;
    // No cache line is fetched twice if a line of the matrix is a whole number of them.
    [LINE_BYTES, PACK_BYTES].into_iter().find_map(|bytes| {
        let fold = most - most % lead.period(bytes);
        let width = fold * lead.pitch;
        let lanes = width / lead.pack() + spare;
        let strip = Strip { fold, width, lanes, height: 1 };
        (lanes >= percent(tuning.fold_percent, BLOCK)).then_some(strip)
    })
}

fn strip(job: &Job<'_>) -> Strip {
    let (lead, card, tuning) = (job.lead(), &job.card, &job.card.tuning);
    let (packs, period) = (lead.cols.div_ceil(lead.pack()), lead.period(PACK_BYTES));
    // Rows that do not start on a pack spill into one more.
    let spare = usize::from(!lead.aligned || period > 1);
    let strips = |lanes: usize| packs.div_ceil(lanes - spare);
    // Memory wants long runs. The cache does not, and narrow strips may need no pieces.
    let (fewest, widest) = (2 << spare, BLOCK / period);
    let narrowest = match job.cached {
        false => tuning.strip_lanes,
        true if lead.rows > tuning.joining_batches * BATCH * BLOCK / fewest => {
            tuning.cached_strip_lanes
        }
        true => fewest,
    }
    .min(widest);
    // The widest that needs one batch, or keeps the memory busy to the end with no pieces: its
    // blocks all run at once, or are so many that the last few hardly count.
    let (busy, resident) = (card.busy_blocks(), card.resident_blocks());
    let many = percent(tuning.many_strips_percent, resident);
    let suits = |&lanes: &usize| match job.cached {
        _ if BLOCK / lanes * BATCH >= lead.rows => true,
        false => (busy..=resident).contains(&strips(lanes)) || strips(lanes) >= many,
        true if lanes <= tuning.narrow_strip_lanes => strips(lanes) >= card.units,
        true => strips(lanes) >= busy,
    };
    let halved = successors(Some(widest), |lanes| Some(lanes / 2));
    let lanes = halved.take_while(|&lanes| lanes > narrowest).find(suits).unwrap_or(narrowest);
    // Strips of equal width share the work evenly, but only whole ones keep to cache lines.
    let even = spare > 0 || strips(lanes) < 4;
    let width = if even { packs.div_ceil(strips(lanes)) } else { lanes };
    Strip {
        fold: 1,
        width: width * lead.pack(),
        lanes: width + spare,
        height: BLOCK / (width + spare) / period * period,
    }
}

fn pieces(job: &Job<'_>, strip: &Strip) -> usize {
    let (lead, card, tuning) = (job.lead(), &job.card, &job.card.tuning);
    let strips = lead.cols.div_ceil(strip.width);
    let batches = lead.rows.div_ceil(strip.fold * strip.height * BATCH);
    let resident = card.resident_blocks();
    let late = resident + 1..percent(tuning.late_strips_percent, resident);
    let pieces = if batches <= tuning.joining_batches {
        1
    } else if strips < card.busy_blocks() {
        // All run at once, and so end together. Full blocks do best if they leave some room.
        let is_full = strip.lanes * strip.height > BLOCK / 8 * 7;
        let share =
            if is_full { tuning.full_column_blocks_percent } else { tuning.column_blocks_percent };
        let mut per_unit = (share * card.blocks_per_unit).div_ceil(100);
        if is_full && job.operands[1..].iter().any(|operand| operand.bytes() >= lead.bytes()) {
            per_unit = per_unit.min(tuning.paired_column_blocks);
        }
        let fewest = card.busy_blocks().div_ceil(strips);
        (card.units * per_unit / strips).max(fewest).min(batches / 2)
    } else if late.contains(&strips) && !job.cached {
        // The few that start late would run alone, so all are made short.
        (batches / tuning.joining_batches).min(tuning.late_pieces)
    } else {
        1
    };
    pieces.max(batches.div_ceil(LONGEST_CHAIN))
}
