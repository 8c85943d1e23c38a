//! Transposes, beside the vendor's `geam`.

use anyhow::{Result, ensure};
use hip_kernels::transpose;
use hip_rt::DeviceSlice;
use hip_rt::half::f16;

use super::{Element, Trials, samples, value_at};
use crate::Peer;
use crate::gemv::Gemv;
use crate::report::{OURS, Times};
use crate::shapes::{Shape, Type};
use crate::timing::on_device;

pub fn run(trials: &mut Trials) -> Result<()> {
    of_type::<f32>(trials)?;
    of_type::<f64>(trials)?;
    of_type::<f16>(trials)
}

fn of_type<T: Element>(trials: &mut Trials) -> Result<()> {
    let (stream, shapes) = (trials.stream.clone(), trials.sweep::<T>("transpose"));
    let has_peer = T::TYPE == Type::F32 && trials.has(Peer::Vendor) && !shapes.is_empty();
    let blas = if has_peer { Gemv::load(&stream)? } else { None };
    for shape in shapes {
        let (rows, cols, values) = (shape.rows, shape.cols, trials.random::<T>(shape, 1)?);
        let mut out = stream.zeros(values.len())?;
        let (matrix, mut turned) = (values.matrix(rows, cols)?, out.matrix_mut(cols, rows)?);
        let mut us = Times::new();
        us.insert(OURS, on_device(&stream, || Ok(transpose(&matrix, &mut turned)?))?);
        check(&values, shape, &out)?;
        if let Some(blas) = &blas {
            out.fill(T::zeroed())?;
            let (floats, mut out_floats) = (values.cast()?, out.cast_mut()?);
            let (matrix, mut turned) =
                (floats.matrix(rows, cols)?, out_floats.matrix_mut(cols, rows)?);
            if blas.transpose(&matrix, &mut turned)? {
                us.insert(
                    blas.name(),
                    on_device(&stream, || blas.transpose(&matrix, &mut turned).map(drop))?,
                );
                check(&values, shape, &out)?;
            }
        }
        trials.record("transpose", shape, 2 * values.len() * size_of::<T>(), us)?;
    }
    Ok(())
}

fn check<T: Element>(values: &DeviceSlice<T>, shape: Shape, out: &DeviceSlice<T>) -> Result<()> {
    let Shape { rows, cols, .. } = shape;
    for i in samples(out.len()) {
        let right = value_at(out, i)? == value_at(values, i % rows * cols + i / rows)?;
        ensure!(right, "element {i} of the transpose of {rows} x {cols} is wrong");
    }
    Ok(())
}
