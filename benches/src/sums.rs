//! Row and column sums beside their peers.

use std::hint::black_box;

use anyhow::{Context, Result};
use hip_kernels::{Summable, column_sums, fill_uniform, row_sums, row_sums_in_place};
use hip_rt::half::{bf16, f16};
use hip_rt::{Buffer, DeviceMatrix, DeviceSlice, Launch, PLATFORM, Pod};

use crate::check::Expected;
use crate::gemv::Gemv;
use crate::kernels::{self, find_wrong, reference};
use crate::report::{Case, OURS, Times};
use crate::segmented::{FORMS, Segmented};
use crate::shapes::{Shape, Type};
use crate::timing::{contender, median, on_device, on_host};
use crate::{Bench, streaming};

/// The peers add floats in long chains.
const PEER_TOLERANCE: f64 = 1e-3;

/// With `all_forms`, the sums are also made in place and on the host.
pub fn run(bench: &mut Bench, shapes: &[Shape], all_forms: bool) -> Result<()> {
    let us_per_byte = streaming::read_us(&bench.stream, bench.bytes)? / bench.bytes as f64;
    let gemv = Gemv::load(&bench.stream)?;
    for &shape in shapes {
        let context = || shape.to_string();
        let mut case = measure(bench, shape, gemv.as_ref(), all_forms).with_context(context)?;
        if shape.rows * shape.pitch * shape.element.size() > bench.bytes / 4 {
            case.floor_us = case.bytes.map(|bytes| bytes as f64 * us_per_byte);
        } else {
            // A small matrix has no floor, as it comes from the cache. Its time is mostly the
            // host's, which drifts, so the contenders take turns.
            let turns = (0..5).map(|_| measure(bench, shape, gemv.as_ref(), false));
            let turns = turns.collect::<Result<Vec<_>>>().with_context(context)?;
            for (name, us) in &mut case.us {
                *us = median(turns.iter().map(|turn| *turn.us.get(name).unwrap_or(us)).collect());
            }
        }
        if let Some(torch) = &mut bench.torch {
            case.us.insert("PyTorch", torch.time("sum", &shape).with_context(context)?);
        }
        bench.report.add(case)?;
    }
    Ok(())
}

fn measure(bench: &Bench, shape: Shape, gemv: Option<&Gemv>, all_forms: bool) -> Result<Case> {
    Ok(match shape.element {
        Type::F32 => {
            let mut trial = Trial::<f32>::new(bench, shape, 1e-6)?;
            trial.peers(gemv)?;
            if all_forms {
                trial.other_forms()?;
            }
            trial.case()
        }
        Type::F64 => Trial::<f64>::new(bench, shape, 1e-12)?.case(),
        Type::I32 => Trial::<i32>::new(bench, shape, 0.0)?.case(),
        Type::F16 => Trial::<f16>::new(bench, shape, 1e-6)?.case(),
        Type::Bf16 => Trial::<bf16>::new(bench, shape, 1e-6)?.case(),
    })
}

/// One matrix, its right sums, and the times so far.
struct Trial<T: Summable> {
    shape: Shape,
    memory: Buffer<T>,
    expected: Expected,
    us: Times,
}

impl<T: Summable> Trial<T>
where
    (): reference::Instance<T> + find_wrong::Instance<T::Sum>,
{
    /// Makes the matrix, and times this project on it.
    fn new(bench: &Bench, shape: Shape, tolerance: f64) -> Result<Self> {
        let mut memory = bench.stream.zeros(shape.offset + shape.rows * shape.pitch)?;
        fill_uniform(&mut memory, 1)?;
        let expected = with_matrix(&memory, shape, |matrix| Expected::new(matrix, shape.down))?;
        let mut trial = Self { shape, memory, expected, us: Times::new() };
        let sum = if shape.down { column_sums } else { row_sums };
        trial.time(OURS, tolerance, |matrix, sums| Ok(sum(matrix, sums)?))?;
        Ok(trial)
    }

    /// Checks a contender's sums, and then times it.
    fn time(
        &mut self,
        name: &'static str,
        tolerance: f64,
        mut sum: impl FnMut(&DeviceMatrix<T>, &mut DeviceSlice<T::Sum>) -> Result<()>,
    ) -> Result<()> {
        let stream = self.memory.stream();
        let mut sums = stream.zeros(self.shape.sums())?;
        let us = with_matrix(&self.memory, self.shape, |matrix| {
            sum(matrix, &mut sums)?;
            self.expected.check(&sums, tolerance)?;
            on_device(stream, || sum(matrix, &mut sums))
        });
        self.us.insert(name, us.context(name)?);
        Ok(())
    }

    fn case(self) -> Case {
        let shape = self.shape;
        let bytes = shape.rows * shape.cols * size_of::<T>() + shape.sums() * size_of::<T::Sum>();
        Case { shape: Some(shape), bytes: Some(bytes), ..Case::new(shape.to_string(), self.us) }
    }
}

impl Trial<f32> {
    fn peers(&mut self, gemv: Option<&Gemv>) -> Result<()> {
        let (Shape { rows, cols, pitch, down, .. }, stream) =
            (self.shape, self.memory.stream().clone());
        if let Some(gemv) = gemv {
            let mut ones = stream.zeros(if down { rows } else { cols })?;
            ones.fill(1.0)?;
            self.time(gemv.name(), PEER_TOLERANCE, |matrix, sums| {
                gemv.multiply(matrix, down, &ones, sums)
            })?;
        }
        // The others sum only rows. On a CPU, a block for each of many rows takes minutes.
        if down || (PLATFORM == "cpu" && rows > 10_000) {
            return Ok(());
        }
        let launch = Launch::new(rows.min(1 << 23), kernels::BLOCK as usize);
        self.time("textbook", PEER_TOLERANCE, |matrix, sums| {
            // SAFETY: the shape is the matrix's own, and there is a sum for each row.
            Ok(unsafe { kernels::textbook(&stream, launch, matrix, sums, rows, cols, pitch) }?)
        })?;
        for (name, fixed) in FORMS {
            if let Some(mut peer) = Segmented::new(&stream, self.shape, false, fixed)? {
                self.time(name, PEER_TOLERANCE, |matrix, sums| peer.reduce(matrix, sums))?;
            }
        }
        Ok(())
    }

    /// Comes last, as it overwrites the matrix.
    fn other_forms(&mut self) -> Result<()> {
        let (Shape { rows, cols, .. }, stream) = (self.shape, self.memory.stream().clone());
        let host = self.memory.to_vec()?;
        let plain =
            || Vec::<f32>::from_iter(black_box(&host).chunks(cols).map(|row| row.iter().sum()));
        self.expected.check(&stream.upload(&plain())?, PEER_TOLERANCE)?;
        self.us.extend(on_host([contender("plain Rust loop", || {
            black_box(plain());
            Ok(())
        })])?);

        let (mut matrix, mut sums) = (self.memory.matrix_mut(rows, cols)?, stream.zeros(rows)?);
        row_sums_in_place(&mut matrix, &mut sums)?;
        self.expected.check(&sums, 1e-6)?;
        let us = on_device(&stream, || Ok(row_sums_in_place(&mut matrix, &mut sums)?))?;
        self.us.insert("hip-rt in place", us);
        Ok(())
    }
}

fn with_matrix<T: Pod, R>(
    memory: &DeviceSlice<T>,
    shape: Shape,
    work: impl FnOnce(&DeviceMatrix<T>) -> Result<R>,
) -> Result<R> {
    work(&*memory.slice(shape.offset..)?.pitched(shape.rows, shape.cols, shape.pitch)?)
}
