//! Running sums along rows.

use anyhow::{Result, ensure};
use hip_kernels::{Scan, row_scans, row_sums};
use hip_rt::DeviceSlice;
use hip_rt::half::f16;

use super::primitives::{self, Primitive};
use super::{Element, Trials, samples, value_at};
use crate::report::{OURS, Times};
use crate::shapes::Type;
use crate::timing::on_device;

pub fn run(trials: &mut Trials) -> Result<()> {
    of_type::<f32>(trials)?;
    of_type::<f64>(trials)?;
    of_type::<i32>(trials)?;
    of_type::<f16>(trials)
}

fn of_type<T: Element>(trials: &mut Trials) -> Result<()> {
    let stream = trials.stream.clone();
    for shape in trials.sweep::<T>("row scan") {
        let (rows, cols, values) = (shape.rows, shape.cols, trials.random::<T>(shape, 1)?);
        let mut out = stream.zeros(values.len())?;
        let (matrix, mut sums) = (values.matrix(rows, cols)?, out.matrix_mut(rows, cols)?);
        let ours = on_device(&stream, || Ok(row_scans(&matrix, Scan::Inclusive, &mut sums)?))?;
        check(&values, cols, &out, 2e-6)?;
        let mut us = Times::from([(OURS, ours)]);
        if T::TYPE == Type::F32 {
            us.extend(primitives::time(
                trials,
                (Primitive::Scan, cols),
                (&values, &mut out),
                None,
            )?);
            // The library adds floats in long chains.
            check(&values, cols, &out, 1e-3)?;
        }
        let bytes = values.len() * (size_of::<T>() + size_of::<T::Sum>());
        trials.record("row scan", shape, bytes, us)?;
    }
    Ok(())
}

/// Compares some running sums with the plain sums of their terms.
fn check<T: Element>(
    values: &DeviceSlice<T>,
    cols: usize,
    out: &DeviceSlice<T::Sum>,
    tolerance: f64,
) -> Result<()> {
    let mut sum = out.stream().zeros(1)?;
    for i in samples(out.len()) {
        let terms = values.slice(i - i % cols..=i)?;
        row_sums(&*terms.matrix(1, terms.len())?, &mut sum)?;
        let (found, expected) = (value_at(out, i)?, value_at(&sum, 0)?);
        let right = (found - expected).abs() <= tolerance * expected.abs();
        ensure!(right, "running sum {i}, in rows of {cols}, is {found} and not {expected}");
    }
    Ok(())
}
