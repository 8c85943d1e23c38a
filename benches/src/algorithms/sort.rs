//! Sorts of `i32` keys, alone and with their `i64` indices.

use anyhow::{Result, ensure};
use hip_kernels::{Scan, fill, scan, sort, sort_pairs};
use hip_rt::DeviceSlice;

use super::primitives::{self, Primitive};
use super::{Trials, samples, value_at};
use crate::report::OURS;
use crate::timing::on_device;

pub fn run(trials: &mut Trials) -> Result<()> {
    let stream = trials.stream.clone();
    for shape in trials.shapes::<i32>("sort of keys", [1]) {
        let (keys, mut sorted) = (trials.random::<i32>(shape, 1)?, stream.zeros(shape.rows)?);
        let ours = on_device(&stream, || Ok(sort(&keys, &mut sorted)?))?;
        check_order(&sorted)?;
        let mut us = primitives::time(trials, (Primitive::Sort, 0), (&keys, &mut sorted), None)?;
        check_order(&sorted)?;
        us.insert(OURS, ours);
        trials.record("sort of keys", shape, 8 * keys.len(), us)?;
    }
    for shape in trials.shapes::<i32>("sort of pairs", [1]) {
        let (keys, mut sorted) = (trials.random::<i32>(shape, 1)?, stream.zeros(shape.rows)?);
        let (mut places, mut order) = (stream.zeros(shape.rows)?, stream.zeros(shape.rows)?);
        fill(&mut order, 1_i64)?;
        scan(&order, Scan::Exclusive, &mut places)?;
        let ours = on_device(&stream, || Ok(sort_pairs(&keys, &places, &mut sorted, &mut order)?))?;
        check_pairs(&keys, &sorted, &order)?;
        let values = Some((&*places, &mut *order));
        let mut us =
            primitives::time(trials, (Primitive::SortPairs, 0), (&keys, &mut sorted), values)?;
        check_pairs(&keys, &sorted, &order)?;
        us.insert(OURS, ours);
        trials.record("sort of pairs", shape, 24 * keys.len(), us)?;
    }
    Ok(())
}

fn check_order(sorted: &DeviceSlice<i32>) -> Result<()> {
    let mut places = Vec::from_iter(samples(sorted.len()));
    places.sort_unstable();
    let keys = places.into_iter().map(|i| value_at(sorted, i)).collect::<Result<Vec<_>>>()?;
    ensure!(keys.is_sorted() && keys.first() < keys.last(), "the keys are not sorted");
    Ok(())
}

fn check_pairs(
    keys: &DeviceSlice<i32>,
    sorted: &DeviceSlice<i32>,
    order: &DeviceSlice<i64>,
) -> Result<()> {
    for i in samples(sorted.len()) {
        let source = value_at(order, i)? as usize;
        ensure!(value_at(keys, source)? == value_at(sorted, i)?, "value {i} has lost its key");
    }
    check_order(sorted)
}
