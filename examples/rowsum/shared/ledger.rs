//! Collects the device's sums and checks each one, a band of rows at a time.

use std::hint::black_box;
use std::time::{Duration, Instant};

use anyhow::Result;
use bytemuck::{Zeroable, bytes_of, bytes_of_mut, cast_slice};
use hip_rt::{Device, DeviceMatrix, DeviceSlice};

use super::element::Element;
use super::job::Job;
use super::outcome::{Outcome, Times, extend_shown};
use super::plan::{MAX_ROWS, Piece};
use super::progress::Progress;
use super::total::Sum;

/// How many elements the host looks at in one go.
const CHUNK: usize = 1 << 20;

type Total<T> = <<T as hip_kernels::Summable>::Sum as Sum>::Total;

pub struct Ledger<'a, T: Element> {
    job: &'a Job,
    outcome: Outcome,
    progress: Progress,
    plain_loop: Duration,
    /// The device's sums for the current band.
    sums: Vec<T::Sum>,
    /// The same so far, while rows come in several pieces.
    partial: Vec<Total<T>>,
    /// The host's sums for the current band.
    reference: Vec<Total<T>>,
}

impl<'a, T: Element> Ledger<'a, T> {
    /// A ledger for this many of the job's rows.
    pub fn new(job: &'a Job, device: Device, rows: usize) -> Self {
        Self {
            job,
            outcome: Outcome::new(device.properties().name.clone(), job.args.output.is_some()),
            progress: Progress::new(rows * job.shape.cols, job.args.progress),
            plain_loop: Duration::ZERO,
            sums: Vec::new(),
            partial: Vec::new(),
            reference: Vec::new(),
        }
    }

    /// Checks the sums of a matrix in C order that lies whole on the device.
    pub fn check_sums(
        &mut self,
        elements: &DeviceSlice<T>,
        sums: &DeviceSlice<T::Sum>,
    ) -> Result<()> {
        for band in self.job.shape.pieces(0..sums.len(), usize::MAX) {
            self.add_sums(&band, sums.slice(band.rows.clone())?.to_vec()?);
            self.check_piece(&band, |index, host| {
                let start = band.position(index);
                Ok(elements
                    .slice(start..start + host.len())?
                    .copy_to_host(host)?)
            })?;
        }
        self.outcome.pieces = 1;
        Ok(())
    }

    /// Takes the device's sums of a piece.
    pub fn add_sums(&mut self, piece: &Piece, sums: Vec<T::Sum>) {
        self.outcome.pieces += 1;
        self.sums = sums;
        if piece.has_whole_rows() {
            return;
        }
        if piece.starts_rows() {
            self.partial = vec![Total::<T>::default(); piece.rows.len()];
        }
        for (sum, partial) in self.sums.iter_mut().zip(&mut self.partial) {
            sum.add_to(partial);
            *sum = Sum::nearest(partial);
        }
    }

    /// Sums the piece's elements on the host, and compares once its rows are complete.
    pub fn check_piece(
        &mut self,
        piece: &Piece,
        fetch: impl Fn(usize, &mut [T]) -> Result<()>,
    ) -> Result<()> {
        if piece.starts_rows() {
            self.reference = vec![Total::<T>::default(); piece.rows.len()];
        }
        let mut plain = vec![T::Sum::zeroed(); piece.rows.len()];
        let mut chunk = vec![T::zeroed(); CHUNK.min(piece.len())];
        for index in (0..piece.len()).step_by(CHUNK) {
            let chunk = &mut chunk[..CHUNK.min(piece.len() - index)];
            fetch(index, chunk)?;

            let clock = Instant::now();
            piece.fold_rows(index, chunk, &mut plain, |sum, x| *sum = sum.plus(x.into()));
            black_box(&mut plain);
            self.plain_loop += clock.elapsed();

            piece.fold_rows(index, chunk, &mut self.reference, |total, x| {
                T::Sum::from(x).add_to(total)
            });
            self.progress.advance(chunk.len());
        }
        if piece.ends_rows() {
            self.close_band(piece.rows.start)
        } else {
            Ok(())
        }
    }

    fn close_band(&mut self, first_row: usize) -> Result<()> {
        let shown = self.job.dtype.sum;
        for ((row, sum), reference) in (first_row..).zip(&mut self.sums).zip(&self.reference) {
            if self.job.args.spoil == Some(row) {
                bytes_of_mut(sum)[size_of::<T::Sum>() - 1] ^= 0x40;
            }
            if !sum.agrees_with(reference) {
                self.outcome.mismatch(|| {
                    let (sum, reference) =
                        (shown.show(*sum), shown.show(T::Sum::nearest(reference)));
                    format!("in row {row}: the device gives {sum}, the host {reference}")
                });
            }
        }
        extend_shown(
            &mut self.outcome.first_sums,
            self.sums.iter().map(|&sum| shown.show(sum)),
        );
        self.outcome.keep(cast_slice(&self.sums))
    }

    /// Checks that the first element of each row, and the vector written `with` it, hold the
    /// bits of the `checked` sums. The rows start at `first_row` of the job's matrix.
    pub fn check_write_back(
        &mut self,
        first_row: usize,
        a: &DeviceMatrix<T>,
        with: &DeviceSlice<T::Sum>,
        checked: &DeviceSlice<T::Sum>,
    ) -> Result<()> {
        let shown = self.job.dtype.sum;
        for top in (0..checked.len())
            .step_by(MAX_ROWS)
            .filter(|_| !a.is_empty())
        {
            let band = top..checked.len().min(top + MAX_ROWS);
            let elements = match self.job.shape.fortran {
                false => a.block(band.clone(), ..1)?.to_vec()?,
                true => a.block(..1, band.clone())?.to_vec()?,
            };
            let (with, checked) = (
                with.slice(band.clone())?.to_vec()?,
                checked.slice(band)?.to_vec()?,
            );
            for (row, ((element, with), sum)) in
                (first_row + top..).zip(elements.iter().zip(with).zip(checked))
            {
                if bytes_of(element) != bytes_of(&sum) || bytes_of(&with) != bytes_of(&sum) {
                    self.outcome.mismatch(|| {
                        let (element, with, sum) =
                            (shown.show(*element), shown.show(with), shown.show(sum));
                        format!("A[{row}][0]: it is {element}, beside {with}, but the sum is {sum}")
                    });
                }
            }
            extend_shown(
                &mut self.outcome.first_elements,
                elements.iter().map(|&x| shown.show(x)),
            );
        }
        Ok(())
    }

    pub fn close(self, times: Times) -> Outcome {
        Outcome {
            times: Times {
                plain_loop: self.plain_loop,
                ..times
            },
            ..self.outcome
        }
    }
}
