//! Runs the plans that other cards would get on the device at hand. Which paths the tests in
//! tests/kernels/ reach depends on that device; these reach all of them anywhere.

use std::collections::BTreeSet;

use fastrand::Rng;
use hip_rt::half::f16;
use hip_rt::{Device, Result};

use crate::card::Card;
use crate::grid::{BATCH, BLOCK};
use crate::kernels::{sum_long_columns, sum_long_rows, sum_short_columns, sum_short_rows};
use crate::layout::Layout;
use crate::terms::Terms;
use crate::{Summable, columns, rows};

const PATHS: [&str; 14] = [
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
    "short rows, streaming",
    "short rows, with plain loads",
    "tiny rows",
    "transposed columns",
];

fn row_path(layout: Layout, sum_size: usize, card: Card) -> &'static str {
    match rows::plan(layout, sum_size, card) {
        rows::Plan::Short(plan) if plan.streaming => "short rows, streaming",
        rows::Plan::Short(_) => "short rows, with plain loads",
        rows::Plan::Long(plan) if plan.pieces > 1 => "rows in pieces",
        rows::Plan::Long(plan) if plan.cols <= BATCH << plan.lane_bits => "tiny rows",
        rows::Plan::Long(plan) => match 1 << plan.lane_bits {
            BLOCK => "rows of a block",
            128 => "rows of several waves",
            _ => "rows of a few threads",
        },
    }
}

fn column_paths(layout: Layout, card: Card) -> Vec<&'static str> {
    if layout.transposed().is_some() {
        return vec!["transposed columns"];
    }
    let columns::Plan::Long(plan) = columns::plan(layout, card) else {
        return vec!["short columns"];
    };
    let largest_family = 40 * (BLOCK as u32 * plan.fold / plan.strip_width).max(1);
    let paths = [
        (plan.fold > 1, "folded columns"),
        (plan.strips > 1, "several strips"),
        (plan.pieces == 1, "columns in one piece"),
        (plan.pieces > 1, "columns in pieces"),
        (plan.pieces > largest_family, "columns in a tree of pieces"),
    ];
    Vec::from_iter(paths.into_iter().filter(|p| p.0).map(|p| p.1))
}

fn any_card(rng: &mut Rng) -> Card {
    Card {
        units: [1, 3, 60, 132][rng.usize(..4)],
        cache: [0, 100_000, 50 << 20][rng.usize(..3)],
        blocks_per_unit: rng.usize(1..=5),
        lane_packs: [12, 12, 256][rng.usize(..3)],
    }
}

fn any_size(rng: &mut Rng, most: usize) -> usize {
    ((most as f64 + 1.0).powf(rng.f64()) as usize).clamp(1, most)
}

/// Sums views of small integers, and asserts that they took every path.
fn every_path<T: Summable>(element: fn(i8) -> T, sum: fn(i32) -> T::Sum) -> Result<()>
where
    T::Sum: PartialEq,
    (): sum_short_rows::Instance<T, T::Sum>
        + sum_long_rows::Instance<T, T::Sum>
        + sum_short_columns::Instance<T, T::Sum>
        + sum_long_columns::Instance<T, T::Sum>,
{
    let (mut rng, mut paths) = (Rng::with_seed(1), BTreeSet::new());
    let stream = Device::new(0)?.stream()?;
    let numbers = Vec::from_iter((0..1 << 20).map(|_| rng.i8(-9..=9)));
    let memory = stream.upload(&Vec::from_iter(numbers.iter().copied().map(element)))?;
    let mut plain = 40;
    for _ in 0..20_000 {
        let (card, offset) = (any_card(&mut rng), rng.usize(..16).saturating_sub(8));
        let cols = any_size(&mut rng, numbers.len() / 2);
        let pitch = cols + [0, 0, 1, 5, 70][rng.usize(..5)];
        let rows = any_size(&mut rng, (numbers.len() - offset) / pitch);
        let view = memory.slice(offset..)?;
        let matrix = view.pitched(rows, cols, pitch)?;
        let layout = Terms::Kept(&matrix).layout();
        let known = paths.len();
        paths.insert(row_path(layout, size_of::<T::Sum>(), card));
        paths.extend(column_paths(layout, card));
        if paths.len() == known && plain == 0 {
            continue;
        }
        plain -= usize::from(paths.len() == known);

        let (mut across, mut down) = (vec![0; rows], vec![0; cols]);
        for (row, across) in across.iter_mut().enumerate() {
            for (down, &number) in down.iter_mut().zip(&numbers[offset + row * pitch..]) {
                *across += i32::from(number);
                *down += i32::from(number);
            }
        }
        let (mut of_rows, mut of_columns) = (stream.zeros(rows)?, stream.zeros(cols)?);
        rows::sum(Terms::Kept(&matrix), &mut of_rows, card)?;
        columns::sum(Terms::Kept(&matrix), &mut of_columns, card)?;
        for (what, got, exact) in [("rows", of_rows, across), ("columns", of_columns, down)] {
            let right = got.to_vec()?.into_iter().eq(exact.into_iter().map(sum));
            assert!(right, "the {what} of {layout:?} at {offset} on {card:?}");
        }
    }
    assert_eq!(Vec::from_iter(paths), PATHS);
    Ok(())
}

#[test]
fn every_path_sums_halves() -> Result<()> {
    every_path(|n| f16::from_f32(n.into()), |n| n as f32)
}

#[test]
fn every_path_sums_floats() -> Result<()> {
    every_path(f32::from, |n| n as f32)
}

#[test]
fn every_path_sums_doubles() -> Result<()> {
    every_path(f64::from, f64::from)
}

/// What the kernels' safety and accuracy rest on, at sizes that no test could allocate.
#[test]
fn plans_fit_their_kernels_up_to_a_terabyte() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..100_000 {
        let (card, size) = (any_card(&mut rng), 2 << rng.usize(..3));
        let cols = any_size(&mut rng, 1 << 36);
        let pitch = cols + (any_size(&mut rng, 1 << 12) - 1) * rng.usize(..2);
        let (rows, aligned) = (any_size(&mut rng, (1 << 37) / pitch), rng.bool());
        let layout = Layout { rows, cols, pitch, size, aligned };
        let pack = layout.pack();
        let rows_fit = match rows::plan(layout, 8, card) {
            rows::Plan::Short(plan) => {
                let run = plan.tile_rows as usize * pitch;
                let spare = usize::from(!aligned || run % pack > 0);
                run > 0 && run <= (BLOCK * BATCH - spare) * pack
            }
            rows::Plan::Long(plan) => {
                plan.pieces as usize * plan.piece_packs as usize >= cols / pack
                    && plan.piece_packs as usize <= (512 * BATCH) << plan.lane_bits
                    && (plan.pieces == 1 || 1 << plan.lane_bits == BLOCK)
            }
        };
        assert!(rows_fit, "the rows of {layout:?} on {card:?}");
        if let columns::Plan::Long(plan) = columns::plan(layout, card) {
            let [fold, strips, width, pieces, lanes, height] =
                [plan.fold, plan.strips, plan.strip_width, plan.pieces, plan.lanes, plan.height]
                    .map(|n| n as usize);
            let spare = usize::from(!aligned || fold * pitch % pack > 0);
            let columns_fit = (1..=BLOCK).contains(&(lanes * height))
                && width == (lanes - spare) * pack
                && height * fold * pitch % pack == 0
                && strips == cols.div_ceil(width)
                && strips * pieces < 1 << 32
                && rows <= 512 * pieces * BATCH * height * fold;
            assert!(columns_fit, "{plan:?} for {layout:?} on {card:?}");
        }
    }
}
