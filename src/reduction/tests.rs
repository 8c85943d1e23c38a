//! Checks the plans that any card and any tuning would get, and runs one of each kind.

use std::collections::BTreeSet;

use fastrand::Rng;
use hip_rt::half::f16;
use hip_rt::{Device, DeviceMatrix, DeviceSlice, Pod, Result};

use super::declared::{LongColumns, LongRows, ShortRows};
use super::plan::{Job, Plan};
use super::{columns, rows};
use crate::card::Card;
use crate::grid::{BATCH, BLOCK, LONGEST_CHAIN, PACK_BYTES};
use crate::layout::Layout;
use crate::{Summable, Tuning};

const PATHS: [&str; 16] = [
    "all rows, in pieces",
    "all rows, in turns",
    "columns in a tree of pieces",
    "columns in one piece",
    "columns in pieces",
    "folded columns",
    "rows in pieces",
    "rows of a block",
    "rows of a few threads",
    "rows of several waves",
    "several strips",
    "short columns",
    "short rows of several threads",
    "short rows, streaming",
    "short rows, with plain loads",
    "tiny rows",
];

fn paths(plan: &Plan) -> Vec<&'static str> {
    let paths = match plan {
        Plan::ShortRows(plan) => vec![
            (plan.streaming, "short rows, streaming"),
            (!plan.streaming, "short rows, with plain loads"),
            (plan.lane_bits > 0, "short rows of several threads"),
        ],
        Plan::LongRows(plan) if plan.whole_blocks > 0 => {
            vec![(plan.pieces > 1, "all rows, in pieces"), (plan.turns > 1, "all rows, in turns")]
        }
        Plan::LongRows(plan) if plan.pieces > 1 => vec![(true, "rows in pieces")],
        Plan::LongRows(plan) if plan.cols <= BATCH << plan.lane_bits => vec![(true, "tiny rows")],
        Plan::LongRows(plan) => vec![
            (plan.lane_bits == 8, "rows of a block"),
            (plan.lane_bits == 7, "rows of several waves"),
            (plan.lane_bits < 7, "rows of a few threads"),
        ],
        Plan::ShortColumns(_) => vec![(true, "short columns")],
        Plan::LongColumns(plan) => {
            let largest_family = 40 * (BLOCK as u32 * plan.fold / plan.strip_width).max(1);
            vec![
                (plan.fold > 1, "folded columns"),
                (plan.strips > 1, "several strips"),
                (plan.pieces == 1, "columns in one piece"),
                (plan.pieces > 1, "columns in pieces"),
                (plan.pieces > largest_family, "columns in a tree of pieces"),
            ]
        }
    };
    Vec::from_iter(paths.into_iter().filter(|path| path.0).map(|path| path.1))
}

fn any_tuning(rng: &mut Rng) -> Result<Tuning> {
    Tuning::THRESHOLDS.iter().try_fold(Tuning::of(Device::new(0)?)?, |tuning, threshold| {
        let (least, most) = threshold.range.clone().into_inner();
        let value =
            [least, most, tuning.get(threshold), least + any_size(rng, most - least + 1) - 1];
        tuning.with(threshold, value[rng.usize(..4)])
    })
}

fn any_size(rng: &mut Rng, most: usize) -> usize {
    ((most as f64 + 1.0).powf(rng.f64()) as usize).clamp(1, most)
}

fn plans(job: &Job<'_>) -> [Plan; 3] {
    [rows::plan(job), columns::plan(job, 0), rows::plan_whole(job)]
}

type Reduce<T, R> = fn(&DeviceMatrix<T>, &mut DeviceSlice<R>) -> Result<()>;

/// Reduces views of small integers over rows, columns and all, until they have taken every path.
/// `exact` gives the result of a line.
fn every_path<T: Summable, R: Pod + PartialEq>(
    element: fn(i8) -> T,
    functions: [Reduce<T, R>; 3],
    exact: fn(&mut dyn Iterator<Item = i8>) -> R,
) -> Result<()> {
    let (mut rng, mut taken) = (Rng::with_seed(1), BTreeSet::new());
    let stream = Device::new(0)?.stream()?;
    let numbers = Vec::from_iter((0..1 << 20).map(|_| rng.i8(..) / 2 + rng.i8(..) / 2));
    let memory = stream.upload(&Vec::from_iter(numbers.iter().copied().map(element)))?;
    for _ in 0..200_000 {
        let (tuning, offset) = (any_tuning(&mut rng)?, rng.usize(..16).saturating_sub(8));
        let cols = 1 + any_size(&mut rng, numbers.len() / 4);
        let pitch = cols + [0, 0, 1, 5, 70][rng.usize(..5)];
        let rows = 1 + any_size(&mut rng, (numbers.len() - offset) / pitch - 1);
        let size = size_of::<T>();
        let layouts =
            [Layout { rows, cols, pitch, size, aligned: offset * size % PACK_BYTES == 0 }];
        let card = tuning.during(|| Card::of(&stream))?;
        let plans = plans(&Job::new(&layouts, size_of::<R>(), card));
        // A matrix with no gaps is reduced whole as one row.
        for (way, plan) in plans.iter().enumerate().take(if pitch == cols { 2 } else { 3 }) {
            let known = taken.len();
            taken.extend(paths(plan));
            if taken.len() == known {
                continue;
            }
            let lines = [rows, cols, 1][way];
            let (view, mut out) = (memory.slice(offset..)?, stream.zeros(lines)?);
            tuning.during(|| functions[way](&*view.pitched(rows, cols, pitch)?, &mut out))?;
            for (line, got) in out.to_vec()?.into_iter().enumerate() {
                let place = |i: usize| [(line, i), (i, line), (i / cols, i % cols)][way];
                let places = (0..rows * cols / lines).map(place);
                let mut terms = places.map(|(row, column)| numbers[offset + row * pitch + column]);
                assert!(got == exact(&mut terms), "line {line} of {layouts:?} by {plan:?}");
            }
        }
        if taken.len() == PATHS.len() {
            break;
        }
    }
    assert_eq!(Vec::from_iter(taken), PATHS);
    Ok(())
}

fn sums<T: Summable>() -> [Reduce<T, T::Sum>; 3] {
    [crate::row_sums, crate::column_sums, |matrix, out| crate::sum(matrix, out)]
}

fn total(terms: &mut dyn Iterator<Item = i8>) -> i32 {
    terms.map(i32::from).sum()
}

#[test]
fn every_path_sums_halves() -> Result<()> {
    every_path(|n| f16::from_f32(n.into()), sums(), |terms| total(terms) as f32)
}

#[test]
fn every_path_sums_floats() -> Result<()> {
    every_path(f32::from, sums(), |terms| total(terms) as f32)
}

#[test]
fn every_path_sums_doubles() -> Result<()> {
    every_path(f64::from, sums(), |terms| total(terms).into())
}

#[test]
#[cfg(feature = "extremes")]
fn every_path_finds_the_first_minimum() -> Result<()> {
    let functions: [Reduce<f32, i64>; 3] =
        [crate::row_argmin, crate::column_argmin, |matrix, out| crate::argmin(matrix, out)];
    every_path(f32::from, functions, |terms| terms.zip(0..).min().map_or(-1, |(_, index)| index))
}

fn tile_fits(plan: &ShortRows, operands: &[Layout]) -> bool {
    let rows = plan.tile_rows as usize;
    let ends = plan.parts[1..operands.len()].iter().map(|&part| part.into()).chain([BLOCK * BATCH]);
    let all_fit = operands.iter().zip(ends).enumerate().all(|(index, (operand, end))| {
        let packs =
            (((rows - 1) * operand.pitch + operand.cols) * operand.size).div_ceil(PACK_BYTES);
        let spare = usize::from(!operand.aligned || rows * operand.pitch_bytes() % PACK_BYTES > 0);
        let loads = if index == 0 { BATCH } else { BATCH / 2 };
        usize::from(plan.parts[index]) + spare + packs <= end && packs <= BLOCK * loads
    });
    all_fit && plan.lane_bits <= 5 && plan.cols as usize <= BATCH * LONGEST_CHAIN
}

fn rows_fit(plan: &LongRows, lead: Layout) -> bool {
    let (lanes, pieces) = (1 << plan.lane_bits, plan.pieces as usize);
    let is_tiny = lead.cols <= BATCH * lanes;
    (4..=BLOCK).contains(&lanes)
        && pieces * plan.piece_packs as usize >= lead.cols / lead.pack()
        && plan.piece_packs as usize <= LONGEST_CHAIN * BATCH * lanes
        && (pieces == 1 || (lanes == BLOCK && !is_tiny))
        && (plan.turns == 1 || (is_tiny && plan.whole_blocks > 0))
        && [0, plan.blocks()].contains(&(plan.whole_blocks as usize))
}

fn columns_fit(plan: &LongColumns, lead: Layout) -> bool {
    let [fold, strips, width, pieces, lanes, height] =
        [plan.fold, plan.strips, plan.strip_width, plan.pieces, plan.lanes, plan.height]
            .map(|n| n as usize);
    let spare = usize::from(!lead.aligned || fold * lead.pitch % lead.pack() > 0);
    (1..=BLOCK).contains(&(lanes * height))
        && width == (lanes - spare) * lead.pack()
        && height * fold * lead.pitch % lead.pack() == 0
        && strips == lead.cols.div_ceil(width)
        && lead.rows <= LONGEST_CHAIN * pieces * BATCH * height * fold
}

/// What the kernels' safety and accuracy rest on, at sizes that no test could allocate.
#[test]
fn plans_fit_their_kernels_with_any_tuning_up_to_a_terabyte() -> Result<()> {
    let mut rng = Rng::with_seed(2);
    for _ in 0..100_000 {
        let card = Card {
            units: [1, 3, 60, 132][rng.usize(..4)],
            cache: [0, 100_000, 50 << 20][rng.usize(..3)],
            blocks_per_unit: rng.usize(1..=10),
            tuning: any_tuning(&mut rng)?,
        };
        let lead_size = 2 << rng.usize(..4);
        let most = [1 << 11, 1 << 36][rng.usize(..2)];
        let cols = any_size(&mut rng, most);
        let mut operands = Vec::from_iter((0..rng.usize(1..=4)).map(|index| {
            let matrix = (cols, cols + (any_size(&mut rng, 1 << 12) - 1) * rng.usize(..2));
            let kinds = [matrix, (cols, 0), (1, 1), (1, 0)];
            let ((cols, pitch), size) = match index {
                0 => (matrix, lead_size),
                _ => (kinds[rng.usize(..4)], 1 << rng.usize(..5)),
            };
            Layout { rows: 1, cols, pitch, size, aligned: rng.bool() }
        }));
        let row_bytes = operands.iter().map(Layout::pitch_bytes).sum::<usize>() + 8;
        let rows = any_size(&mut rng, ((1 << 40) / row_bytes).max(1));
        operands.iter_mut().for_each(|operand| operand.rows = rows);
        for plan in plans(&Job::new(&operands, 8, card)) {
            let fits = match &plan {
                Plan::ShortRows(plan) => tile_fits(plan, &operands),
                Plan::LongRows(plan) => rows_fit(plan, operands[0]),
                Plan::ShortColumns(plan) => plan.rows as usize <= BATCH * LONGEST_CHAIN,
                Plan::LongColumns(plan) => columns_fit(plan, operands[0]),
            };
            assert!(fits, "{plan:?} for {operands:?} on {card:?}");
        }
    }
    Ok(())
}
