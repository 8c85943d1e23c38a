//! A random view, a direction in which to reduce it, and a random tuning.

use std::any::type_name;

use fastrand::Rng;
use hip_kernels::Tuning;
use hip_rt::{Device, DeviceMatrix, DeviceSlice, Result};

use crate::element::{Number, same_bits};
use crate::stream;

#[derive(Clone, Copy, Debug)]
pub enum Over {
    Rows,
    Columns,
    All,
}

/// The view ends where its memory does, so that a read past it leaves the allocation.
#[derive(Clone, Copy, Debug)]
pub struct Case {
    pub rows: usize,
    pub cols: usize,
    pub pitch: usize,
    pub offset: usize,
    pub over: Over,
    tuning: Tuning,
}

/// Different numbers for each type and test.
pub fn rng_for<T>(test: u64) -> Rng {
    Rng::with_seed(
        type_name::<T>().bytes().fold(test, |seed, byte| seed.rotate_left(7) ^ u64::from(byte)),
    )
}

impl Case {
    pub fn any(rng: &mut Rng) -> Result<Self> {
        let elements = if rng.u8(..8) == 0 { 120_000.0 } else { 4000.0_f64 };
        let cols = elements.powf(rng.f64()) as usize;
        let mut tuning = Tuning::of(Device::new(0)?)?;
        if rng.u8(..4) > 0 {
            for threshold in Tuning::THRESHOLDS {
                let (range, usual) = (threshold.range.clone(), tuning.get(threshold));
                let values =
                    [*range.start(), *range.start(), usual, *range.end(), rng.usize(range)];
                tuning = tuning.with(threshold, values[rng.usize(..values.len())])?;
            }
        }
        let over =
            [Over::Rows, Over::Rows, Over::Columns, Over::Columns, Over::All][rng.usize(..5)];
        let case = Self { rows: 0, cols, pitch: 0, offset: 0, over, tuning }.elsewhere(rng);
        Ok(Self { rows: rng.usize(1..=(elements as usize / case.pitch).clamp(1, 3000)), ..case })
    }

    /// The same shape, with any pitch and offset.
    pub fn elsewhere(self, rng: &mut Rng) -> Self {
        let pitch = self.cols + [0, 0, 0, 1, 3, 8, 64][rng.usize(..7)];
        Self { pitch, offset: rng.usize(..14).saturating_sub(5), ..self }
    }

    pub fn len(self) -> usize {
        self.rows * self.cols
    }

    pub fn lines(self) -> usize {
        match self.over {
            Over::Rows => self.rows,
            Over::Columns => self.cols,
            Over::All => 1,
        }
    }

    /// The row and column of each of a line's terms.
    pub fn places(self, line: usize) -> impl Iterator<Item = (usize, usize)> {
        let (over, cols) = (self.over, self.cols);
        (0..self.len() / self.lines()).map(move |i| match over {
            Over::Rows => (line, i),
            Over::Columns => (i, line),
            Over::All => (i / cols, i % cols),
        })
    }

    /// Their indices in the memory.
    pub fn line(self, line: usize) -> impl Iterator<Item = usize> {
        let (offset, pitch) = (self.offset, self.pitch);
        self.places(line).map(move |(row, column)| offset + row * pitch + column)
    }

    /// The memory of a view that holds `values`, with poison in all that lies outside it.
    pub fn memory<T: Number>(self, values: &[T]) -> Vec<T> {
        let mut memory = vec![T::POISON; self.offset + (self.rows - 1) * self.pitch + self.cols];
        let rows = memory[self.offset..].chunks_mut(self.pitch);
        for (row, values) in rows.zip(values.chunks(self.cols)) {
            row[..self.cols].copy_from_slice(values);
        }
        memory
    }

    /// Runs `reduce` with the output between guards. Returns the results and the memory afterwards.
    pub fn run<T: Number, R: Number>(
        self,
        memory: &[T],
        reduce: impl FnOnce(&mut DeviceMatrix<T>, &mut DeviceSlice<R>) -> Result<()>,
    ) -> Result<(Vec<R>, Vec<T>)> {
        let stream = stream()?;
        let inside = self.offset..self.offset + self.lines();
        let guarded = vec![R::POISON; inside.end + 1];
        let (mut memory, mut out) = (stream.upload(memory)?, stream.upload(&guarded)?);
        self.tuning.during(|| {
            let mut view = memory.slice_mut(self.offset..)?;
            let mut matrix = view.pitched_mut(self.rows, self.cols, self.pitch)?;
            reduce(&mut matrix, &mut *out.slice_mut(inside.clone())?)
        })?;
        let mut guards = out.to_vec()?;
        let results = Vec::from_iter(guards.drain(inside));
        assert!(same_bits(&guards, &guarded[..guards.len()]), "{self:?}");
        Ok((results, memory.to_vec()?))
    }

    /// The results of whichever function has the case's direction.
    pub fn results<T: Number, R: Number>(
        self,
        memory: &[T],
        rows: impl FnOnce(&DeviceMatrix<T>, &mut DeviceSlice<R>) -> Result<()>,
        columns: impl FnOnce(&DeviceMatrix<T>, &mut DeviceSlice<R>) -> Result<()>,
        all: impl FnOnce(&DeviceMatrix<T>, &mut DeviceSlice<R>) -> Result<()>,
    ) -> Result<Vec<R>> {
        let (results, after) = self.run(memory, |matrix, out| match self.over {
            Over::Rows => rows(matrix, out),
            Over::Columns => columns(matrix, out),
            Over::All => all(matrix, out),
        })?;
        assert!(same_bits(&after, memory), "{self:?} was written to");
        Ok(results)
    }
}
