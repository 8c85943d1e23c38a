//! Sums of random views of random values against the exact sums.

use fastrand::Rng;
use hip_kernels::{Summable, column_sums, column_sums_in_place, row_sums, row_sums_in_place};
use hip_rt::{DeviceMatrix, DeviceSlice, Result};

use crate::element::{Element, Number, same_bits, values};
use crate::{for_types, stream};

/// A view that ends where its memory does, so that a read past it leaves the allocation.
#[derive(Clone, Copy, Debug)]
struct Case {
    rows: usize,
    cols: usize,
    pitch: usize,
    offset: usize,
    /// Whether the lines to sum are its columns.
    down: bool,
}

impl Case {
    fn any(rng: &mut Rng) -> Self {
        let elements = if rng.u8(..8) == 0 { 120_000.0 } else { 4000.0_f64 };
        let cols = elements.powf(rng.f64()) as usize;
        let pitch = cols + [0, 0, 0, 1, 3, 8, 64][rng.usize(..7)];
        Self {
            rows: rng.usize(1..=(elements as usize / pitch).clamp(1, 3000)),
            cols,
            pitch,
            offset: rng.usize(..14).saturating_sub(5),
            down: rng.bool(),
        }
    }

    fn lines(self) -> usize {
        if self.down { self.cols } else { self.rows }
    }

    /// The indices of a line's terms.
    fn line(self, line: usize) -> impl Iterator<Item = usize> {
        let (apart, step, len) = match self.down {
            true => (1, self.pitch, self.rows),
            false => (self.pitch, 1, self.cols),
        };
        (0..len).map(move |i| self.offset + line * apart + i * step)
    }

    /// The view's memory, with poison in all that lies outside the view.
    fn memory<T: Element>(self, rng: &mut Rng) -> Vec<T> {
        let mut memory = vec![T::POISON; self.offset + (self.rows - 1) * self.pitch + self.cols];
        let values = values(rng, self.rows * self.cols);
        let rows = memory[self.offset..].chunks_mut(self.pitch);
        for (row, values) in rows.zip(values.chunks(self.cols)) {
            row[..self.cols].copy_from_slice(values);
        }
        memory
    }

    /// Runs `sum` with the output between guards. Returns the sums and the memory afterwards.
    fn run<T: Element>(
        self,
        memory: &[T],
        sum: impl Fn(&mut DeviceMatrix<T>, &mut DeviceSlice<T::Sum>) -> Result<()>,
    ) -> Result<(Vec<T::Sum>, Vec<T>)> {
        let stream = stream()?;
        let inside = self.offset..self.offset + self.lines();
        let guarded = vec![T::Sum::POISON; inside.end + 1];
        let (mut memory, mut out) = (stream.upload(memory)?, stream.upload(&guarded)?);
        sum(
            &mut *memory.slice_mut(self.offset..)?.pitched_mut(self.rows, self.cols, self.pitch)?,
            &mut *out.slice_mut(inside.clone())?,
        )?;
        let mut guards = out.to_vec()?;
        let sums = Vec::from_iter(guards.drain(inside));
        assert!(same_bits(&guards, &guarded[..guards.len()]), "{self:?}");
        Ok((sums, memory.to_vec()?))
    }

    fn sums<T: Element>(self, memory: &[T]) -> Result<Vec<T::Sum>> {
        let sum = if self.down { column_sums } else { row_sums };
        let (sums, after) = self.run(memory, |matrix, sums| sum(matrix, sums))?;
        assert!(same_bits(&after, memory), "{self:?} was written to");
        Ok(sums)
    }
}

for_types!(sums_are_within_the_bound_and_repeat);
fn sums_are_within_the_bound_and_repeat<T: Element>() -> Result<()> {
    let mut rng = Rng::with_seed(std::any::type_name::<T>().len() as u64 + size_of::<T>() as u64);
    for _ in 0..120 {
        let case = Case::any(&mut rng);
        let memory = case.memory::<T>(&mut rng);
        let sums = case.sums(&memory)?;
        for (line, &sum) in sums.iter().enumerate() {
            let terms = case.line(line).map(|index| memory[index]);
            assert!(T::is_sum(terms, sum), "{sum:?} for line {line} of {case:?}");
        }
        assert!(same_bits(&case.sums(&memory)?, &sums), "{case:?} varies");
    }
    Ok(())
}

for_types!(in_place_writes_the_same_sums_and_nothing_else: f32, f64, i64);
fn in_place_writes_the_same_sums_and_nothing_else<T: Element + Summable<Sum = T>>() -> Result<()> {
    let mut rng = Rng::with_seed(100 + size_of::<T>() as u64);
    for _ in 0..80 {
        let case = Case::any(&mut rng);
        let mut memory = case.memory::<T>(&mut rng);
        let plain = case.sums(&memory)?;
        let (sums, after) = match case.down {
            true => case.run(&memory, column_sums_in_place)?,
            false => case.run(&memory, row_sums_in_place)?,
        };
        let firsts = (0..case.lines()).filter_map(|line| case.line(line).next());
        firsts.zip(&plain).for_each(|(first, &sum)| memory[first] = sum);
        assert!(same_bits(&sums, &plain), "{case:?}");
        assert!(same_bits(&after, &memory), "{case:?}");
    }
    Ok(())
}
