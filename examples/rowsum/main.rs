//! Sums the rows of a matrix on the device, times the kernels and checks every sum. The matrix is
//! random, or a file of any size that comes in pieces: while one is summed, the next arrives.

mod check;
#[path = "../common/mod.rs"]
pub(crate) mod common;
pub(crate) mod job;
pub(crate) mod report;
mod total;

use self::{common::median_time, common::warm_time, job::Job, report::Report, total::Sum};
use anyhow::Result;
use hip_kernels::{Summable, column_sums, column_sums_in_place, row_sums, row_sums_in_place};
use hip_npy::{Dtype, Order, Piece};
use hip_rt::{Device, DeviceSlice, Stream};
use std::{io::Write, time::Instant};

fn main() -> std::process::ExitCode {
    common::exit(Job::new(clap::Parser::parse()).and_then(|job| {
        let mut output = job.output()?;
        let stream = Device::new(0)?.stream()?; // A queue of work on one device.
        sum(&stream, &job, output.as_mut())?.finish(&job, output)
    }))
}

/// Picks the type for the device. hip-npy widens a file's elements to it as it reads them.
pub(crate) fn sum(stream: &Stream, job: &Job, output: Option<impl Write>) -> Result<Report> {
    match job.dtype {
        Dtype::F16 => sum_as::<hip_rt::half::f16, f32>(stream, job, output),
        Dtype::F32 => sum_as::<f32, f32>(stream, job, output),
        Dtype::F64 | Dtype::LongDouble => sum_as::<f64, f64>(stream, job, output),
        Dtype::U32 | Dtype::I64 | Dtype::U64 => sum_as::<i64, i64>(stream, job, output),
        _ => sum_as::<i32, i64>(stream, job, output),
    }
}

fn sum_as<T, S: Sum>(stream: &Stream, job: &Job, mut output: Option<impl Write>) -> Result<Report>
where
    T: hip_npy::Element + Summable<Sum = S> + Into<S>,
{
    let mut check = check::Check::<T>::new(job, &stream.device().properties().name);
    let mut pieces = job.pieces(stream.device().memory()?.free, size_of::<T>())?.peekable();
    let Some(first) = pieces.peek().cloned() else { return Ok(check.report) };
    let load = |piece: &Piece, buffer: &mut DeviceSlice<T>| {
        let mut view = buffer.slice_mut(..piece.len())?; // A view borrows a part of a buffer.
        match &job.file {
            Some(file) => file.upload(piece, &mut view),
            None => hip_kernels::fill_uniform_from(&mut view, job.args.seed, piece.offset() as u64),
        }
    };
    // A matrix in Fortran order is its transpose in C order, so its row sums are column sums.
    let sum = if first.order() == Order::C { row_sums } else { column_sums };
    let in_place = if first.order() == Order::C { row_sums_in_place } else { column_sums_in_place };

    // A buffer is device memory of one stream, freed when it is dropped. Here two take turns.
    let mut clock = Instant::now() - job.time_to_open;
    let mut current = stream.zeros::<T>(first.len())?;
    let mut spare = stream.zeros::<T>(first.len().min(job.matrix.len() - first.len()))?;
    // A call queues its kernel and returns at once, so events in the stream take the time.
    match job.whole {
        true => check.report.fill = Some(median_time(stream, || load(&first, &mut current))?),
        false => load(&first, &mut current)?,
    }
    while let Some(piece) = pieces.next() {
        let (rows, cols) = piece.stored_shape();
        let a = current.pitched(rows, cols, cols)?;
        let mut sums = stream.zeros::<S>(piece.rows().len())?;
        // The two sides run at once, and the borrow checker keeps their memory apart.
        let ((start, (), end), ()) = stream.overlap(
            |side| Ok((side.record()?, sum(&a, &mut sums)?, side.record()?)),
            |_| pieces.peek().map_or(Ok(()), |next| load(next, &mut spare)),
        )?;
        let mut on_host = sums.to_vec()?; // A copy to the host waits for the work before it.

        // That is all the work. The rest measures, checks and saves it.
        if job.file.is_some() {
            *check.report.open_to_sums.get_or_insert_default() += clock.elapsed();
        }
        check.report.sum += warm_time(stream, end.since(&start)?, || sum(&a, &mut sums))?;
        if let (true, Some(file)) = (check.sums(&piece, &a, &mut on_host)?, &mut output) {
            file.write_all(bytemuck::cast_slice(&on_host))?;
        }
        // A sum can also go into A[i][0], if it fits there and the piece has all of its terms.
        if job.dtype == job.sum_dtype && piece.cols() == job.matrix.cols() {
            let mut elements = current.cast_mut::<S>()?;
            let mut a = elements.pitched_mut(rows, cols, cols)?;
            sums.fill(S::zeroed())?;
            // A second run sums the changed rows, so the check comes before the warm repeats.
            let cold = stream.time(|| in_place(&mut a, &mut sums))?;
            check.write_back(&piece, &a, [&sums.to_vec()?, &on_host])?;
            let warm = warm_time(stream, cold, || in_place(&mut a, &mut sums))?;
            *check.report.in_place.get_or_insert_default() += warm;
        }
        (current, spare, clock) = (spare, current, Instant::now());
    }
    Ok(check.report)
}
