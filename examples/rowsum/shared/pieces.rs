//! Sums a matrix of any size in bounded memory: while the device sums one piece, the next arrives.

use std::mem;
use std::ops::Range;
use std::time::Instant;

use anyhow::Result;
use hip_rt::Stream;
use hip_rt::half::f16;

use super::element::Element;
use super::job::Job;
use super::ledger::Ledger;
use super::npy::DeviceType;
use super::outcome::{Outcome, Times};
use super::source::{Random, Source};
use crate::common::warm_time;

/// Larger pieces are no faster, and on the `cpu` platform they are the host's memory.
const DEFAULT_MEMORY: usize = 512 << 20;

/// Sums and checks `rows` of the job's matrix.
pub fn sum(stream: &Stream, job: &Job, rows: Range<usize>) -> Result<Outcome> {
    let Some(file) = &job.input else {
        return sum_from(stream, job, rows, &Random(job.args.seed));
    };
    match job.dtype.device {
        DeviceType::F16 => sum_from::<f16>(stream, job, rows, file),
        DeviceType::F32 => sum_from::<f32>(stream, job, rows, file),
        DeviceType::F64 => sum_from::<f64>(stream, job, rows, file),
        DeviceType::I32 => sum_from::<i32>(stream, job, rows, file),
        DeviceType::I64 => sum_from::<i64>(stream, job, rows, file),
    }
}

fn sum_from<T: Element>(
    stream: &Stream,
    job: &Job,
    rows: Range<usize>,
    source: &impl Source<T>,
) -> Result<Outcome> {
    let memory = match job.args.memory {
        Some(bytes) => bytes as usize,
        // A power of two, so that the pieces and their sums rarely differ from run to run.
        None => DEFAULT_MEMORY.min((stream.device().memory()?.free / 4).next_power_of_two()),
    };
    let mut pieces = job.shape.pieces(rows.clone(), memory / size_of::<T>()).peekable();
    let mut ledger = Ledger::<T>::new(job, stream.device(), rows.len());
    let mut times = Times::default();
    let Some(mut piece) = pieces.next() else {
        return Ok(ledger.close(times));
    };

    // Two buffers take turns. A matrix in one piece needs only the first.
    let mut clock = Instant::now();
    let mut current = stream.zeros::<T>(piece.len())?;
    let mut spare = stream.zeros::<T>(pieces.peek().map_or(0, |_| piece.len()))?;
    source.load(&piece, &mut current)?;

    // A matrix in Fortran order is its transpose in C order, so its row sums are column sums.
    let sum = if job.shape.fortran { hip_kernels::column_sums } else { hip_kernels::row_sums };
    loop {
        let next = pieces.next();
        let (lines, length) = piece.lines();
        let mut elements = current.slice_mut(..piece.len())?;
        let a = elements.matrix(lines, length)?;
        let mut sums = stream.zeros(piece.rows.len())?;

        let ((start, end), ()) = stream.overlap(
            |side| {
                let start = side.record()?;
                sum(&a, &mut sums)?;
                Ok((start, side.record()?))
            },
            |_| {
                let Some(next) = &next else { return Ok(()) };
                let mut room = spare.slice_mut(..next.len())?;
                source.load(next, &mut room)
            },
        )?;
        let on_host = sums.to_vec()?;

        // That is all the work. The rest of the loop measures and checks it.
        if let Some(file) = &job.input {
            *times.open_to_sums.get_or_insert(file.time_to_open) += clock.elapsed();
        }
        times.sum += warm_time(stream, end.since(&start)?, || sum(&a, &mut sums))?;
        ledger.check_piece(&piece, on_host, |index, host| {
            source.fetch(&piece, &elements, index, host)
        })?;

        // A sum can go into A[i][0] if it fits there, and if the piece has all of its terms.
        let writes_back = job.dtype.holds_sums() && piece.has_whole_rows();
        if let (true, Some(in_place)) = (writes_back, T::in_place(job.shape.fortran)) {
            let mut a = elements.matrix_mut(lines, length)?;
            let mut again = stream.zeros(piece.rows.len())?;
            let first = stream.time(|| in_place(&mut a, &mut again))?;
            ledger.check_write_back(piece.rows.start, &a, &again, &sums)?;
            *times.in_place.get_or_insert_default() +=
                warm_time(stream, first, || in_place(&mut a, &mut again))?;
        }

        let Some(next) = next else {
            return Ok(ledger.close(times));
        };
        (piece, clock) = (next, Instant::now());
        mem::swap(&mut current, &mut spare);
    }
}
