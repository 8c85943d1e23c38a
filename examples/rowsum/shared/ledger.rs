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
    /// The device's and the host's total so far of each row that comes in several pieces.
    unfinished: Vec<(Total<T>, Total<T>)>,
}

impl<'a, T: Element> Ledger<'a, T> {
    /// A ledger for this many of the job's rows.
    pub fn new(job: &'a Job, device: Device, rows: usize) -> Self {
        Self {
            job,
            outcome: Outcome::new(device.properties().name.clone(), job.args.output.is_some()),
            progress: Progress::new(rows * job.shape.cols, job.args.progress),
            plain_loop: Duration::ZERO,
            unfinished: Vec::new(),
        }
    }

    /// Checks the sums of a matrix in C order that lies whole on the device.
    pub fn check_sums(
        &mut self,
        elements: &DeviceSlice<T>,
        sums: &DeviceSlice<T::Sum>,
    ) -> Result<()> {
        for band in self.job.shape.pieces(0..sums.len(), usize::MAX) {
            self.check_piece(&band, sums.slice(band.rows.clone())?.to_vec()?, |index, host| {
                let start = band.position(index);
                Ok(elements.slice(start..start + host.len())?.copy_to_host(host)?)
            })?;
        }
        self.outcome.pieces = 1;
        Ok(())
    }

    /// Takes the device's `sums` of a piece, and checks them once their rows are complete.
    pub fn check_piece(
        &mut self,
        piece: &Piece,
        sums: Vec<T::Sum>,
        fetch: impl Fn(usize, &mut [T]) -> Result<()>,
    ) -> Result<()> {
        self.outcome.pieces += 1;
        let reference = self.sum_on_host(piece, fetch)?;
        if piece.has_whole_rows() {
            return self.close_rows(piece.rows.start, sums, reference);
        }
        self.unfinished.resize(sums.len(), Default::default());
        for ((device, host), (sum, part)) in
            self.unfinished.iter_mut().zip(sums.iter().zip(&reference))
        {
            // A part can rightly overflow where its row does not. The host's total then stands in.
            if sum.is_infinite() && sum.agrees_with(part) {
                T::Sum::merge(part, device);
            } else {
                sum.add_to(device);
            }
            T::Sum::merge(part, host);
        }
        if !piece.ends_rows() {
            return Ok(());
        }
        let (sums, reference) = self
            .unfinished
            .drain(..)
            .map(|(device, host)| (T::Sum::nearest(&device), host))
            .unzip();
        self.close_rows(piece.rows.start, sums, reference)
    }

    /// Sums the piece twice: plainly, for the time, and accurately, for the result.
    fn sum_on_host(
        &mut self,
        piece: &Piece,
        fetch: impl Fn(usize, &mut [T]) -> Result<()>,
    ) -> Result<Vec<Total<T>>> {
        let mut plain = vec![T::Sum::zeroed(); piece.rows.len()];
        let mut totals = vec![Total::<T>::default(); piece.rows.len()];
        let mut chunk = vec![T::zeroed(); CHUNK.min(piece.len())];
        for index in (0..piece.len()).step_by(CHUNK) {
            let chunk = &mut chunk[..CHUNK.min(piece.len() - index)];
            fetch(index, chunk)?;

            let clock = Instant::now();
            piece.fold_rows(index, chunk, &mut plain, |sum, x| *sum = sum.plus(x.into()));
            black_box(&mut plain);
            self.plain_loop += clock.elapsed();

            piece.fold_rows(index, chunk, &mut totals, |total, x| T::Sum::from(x).add_to(total));
            self.progress.advance(chunk.len());
        }
        Ok(totals)
    }

    fn close_rows(
        &mut self,
        first_row: usize,
        mut sums: Vec<T::Sum>,
        reference: Vec<Total<T>>,
    ) -> Result<()> {
        let shown = self.job.dtype.sum;
        for ((row, sum), reference) in (first_row..).zip(&mut sums).zip(&reference) {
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
        extend_shown(&mut self.outcome.first_sums, sums.iter().map(|&sum| shown.show(sum)));
        self.outcome.keep(cast_slice(&sums))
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
        for top in (0..checked.len()).step_by(MAX_ROWS).filter(|_| !a.is_empty()) {
            let band = top..checked.len().min(top + MAX_ROWS);
            let elements = match self.job.shape.fortran {
                false => a.block(band.clone(), ..1)?.to_vec()?,
                true => a.block(..1, band.clone())?.to_vec()?,
            };
            let (with, checked) =
                (with.slice(band.clone())?.to_vec()?, checked.slice(band)?.to_vec()?);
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
            extend_shown(&mut self.outcome.first_elements, elements.iter().map(|&x| shown.show(x)));
        }
        Ok(())
    }

    pub fn close(self, times: Times) -> Outcome {
        Outcome { times: Times { plain_loop: self.plain_loop, ..times }, ..self.outcome }
    }
}
