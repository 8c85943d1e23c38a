//! Checks every result of the device on the host.

use super::{Job, Piece, Report, Sum, Summable, common::Progress, report::show};
use hip_rt::{DeviceMatrix as Matrix, Result, bytemuck::bytes_of};
use std::{hint::black_box, iter::zip, time::Instant};

/// The most rows, and the most elements, that the host checks at once.
pub const BAND: usize = 1 << 20;

pub struct Check<'a, T: Summable<Sum: Sum>> {
    job: &'a Job,
    progress: Progress,
    pub report: Report,
    /// The total so far of each row that comes in several pieces.
    open: Vec<<T::Sum as Sum>::Total>,
}

impl<'a, T: hip_npy::Element + Summable<Sum = S> + Into<S>, S: Sum> Check<'a, T> {
    pub fn new(job: &'a Job, device: &str) -> Self {
        let progress = Progress::new("summing and checking", job.matrix.len(), job.args.progress);
        let report = Report { devices: vec![device.into()], ..Report::default() };
        Self { job, progress, report, open: Vec::new() }
    }

    /// Checks a piece's `sums`, adds those of the pieces on its left, and tells if its rows end.
    pub fn sums(&mut self, piece: &Piece, a: &Matrix<T>, sums: &mut [S]) -> Result<bool> {
        let ends_rows = piece.cols().end == self.job.matrix.cols().end;
        if piece.cols().start == 0 && !ends_rows {
            self.open = vec![S::Total::default(); sums.len()];
        }
        for (band, sums) in zip(piece.split(usize::MAX, BAND), sums.chunks_mut(BAND)) {
            let mut plain = vec![S::Plain::default(); sums.len()];
            let mut totals = vec![S::Total::default(); sums.len()];
            for part in band.split(BAND, BAND) {
                let elements = match &self.job.file {
                    Some(file) => file.to_vec(&part)?, // So the check covers the upload too.
                    None => part.view_in(piece, a)?.to_vec()?,
                };
                let (top, clock) = (part.rows().start - band.rows().start, Instant::now());
                part.fold_rows(&elements, black_box(&mut plain[top..]), |sum, x| *sum += x.into());
                self.report.plain_loop += clock.elapsed();
                part.fold_rows(&elements, &mut totals[top..], |total, x| *total += x.into());
                self.progress.advance(part.len());
            }
            for (row, (sum, total)) in zip(band.rows(), zip(sums, totals)) {
                if self.job.args.spoil == Some(row) {
                    bytemuck::bytes_of_mut(sum)[size_of::<S>() - 1] ^= 0x40;
                }
                if let (host, false) = sum.judge(total) {
                    let first =
                        || format!("in row {row}: the device gives {sum:?}, the host {host:?}");
                    self.report.failures.get_or_insert_with(|| (0, first())).0 += 1;
                }
                if let Some(open) = self.open.get_mut(row - band.rows().start) {
                    match S::INFINITIES.contains(sum) {
                        true => *open += total, // A part can overflow where its row does not.
                        false => *open += *sum,
                    }
                    *sum = sum.judge(*open).0;
                }
            }
        }
        show(self.job, if ends_rows { sums } else { &[] }, &mut self.report.first_sums);
        self.report.pieces += 1;
        Ok(ends_rows)
    }

    /// Checks that `A[i][0]`, and the sums written with it, have the bits of the checked sums.
    pub fn write_back(&mut self, piece: &Piece, a: &Matrix<S>, sums: [&[S]; 2]) -> Result<()> {
        let column = piece.part(.., ..piece.len().min(1))?.view_in(piece, a)?.to_vec()?;
        show(self.job, &column, &mut self.report.first_elements);
        for (row, (a, (&with, &sum))) in zip(piece.rows(), zip(column, zip(sums[0], sums[1]))) {
            if bytes_of(&[a, with]) != bytes_of(&[sum, sum]) {
                let first = || format!("A[{row}][0]: it is {a:?}, beside {with:?}, not {sum:?}");
                self.report.failures.get_or_insert_with(|| (0, first())).0 += 1;
            }
        }
        Ok(())
    }
}
