//! A matrix at a drawn offset and pitch, among bytes that nothing may change or take in.

use fastrand::Rng;
use hip_rt::bytemuck::{cast_slice, cast_slice_mut};
use hip_rt::{Buffer, DeviceMatrix, Pod, Result, Stream};

const GUARD: u8 = 0x7b;

pub struct Placed<T: Pod> {
    memory: Buffer<u8>,
    rows: usize,
    cols: usize,
    pitch: usize,
    /// In bytes, and a multiple of only the element's alignment.
    offset: usize,
    element: std::marker::PhantomData<T>,
}

impl<T: Pod> Placed<T> {
    /// With no `values`, its elements hold the guard too.
    pub fn new(
        stream: &Stream,
        rng: &mut Rng,
        (rows, cols): (usize, usize),
        values: &[T],
    ) -> Result<Self> {
        let (pitch, offset) = match rng.u8(..4) {
            0 => (cols, 0),
            1 => (cols, rng.usize(..40)),
            2 => ((cols + 1).next_multiple_of(8), 0),
            _ => (cols + rng.usize(1..9), rng.usize(..40)),
        };
        let (offset, size) = (offset * align_of::<T>(), size_of::<T>());
        let mut bytes = vec![GUARD; offset + (rows * pitch + 40) * size];
        for (row, values) in values.chunks(cols.max(1)).enumerate() {
            bytes[offset + row * pitch * size..][..cols * size].copy_from_slice(cast_slice(values));
        }
        let (memory, element) = (stream.upload(&bytes)?, std::marker::PhantomData);
        Ok(Self { memory, rows, cols, pitch, offset, element })
    }

    pub fn with<R>(&mut self, work: impl FnOnce(&mut DeviceMatrix<T>) -> Result<R>) -> Result<R> {
        let mut bytes = self.memory.slice_mut(self.offset..)?;
        work(&mut *bytes.cast_mut::<T>()?.pitched_mut(self.rows, self.cols, self.pitch)?)
    }

    /// The elements, after a check that all other bytes are as they were.
    pub fn read(&self) -> Result<Vec<T>> {
        let (mut bytes, size) = (self.memory.to_vec()?, size_of::<T>());
        let mut values = vec![T::zeroed(); self.rows * self.cols];
        for (row, values) in values.chunks_mut(self.cols.max(1)).enumerate() {
            let stored = &mut bytes[self.offset + row * self.pitch * size..][..self.cols * size];
            cast_slice_mut(values).copy_from_slice(stored);
            stored.fill(GUARD);
        }
        assert!(bytes == vec![GUARD; bytes.len()], "{self:?}: a write outside the matrix");
        Ok(values)
    }
}

impl<T: Pod> std::fmt::Debug for Placed<T> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Self { rows, cols, pitch, offset, .. } = self;
        let element = std::any::type_name::<T>();
        write!(f, "{rows} x {cols} {element}, pitch {pitch}, from byte {offset}")
    }
}

/// Elements of random bytes.
pub fn random<T: Pod>(rng: &mut Rng, len: usize) -> Vec<T> {
    let mut values = vec![T::zeroed(); len];
    rng.fill(cast_slice_mut(&mut values));
    values
}

/// A shape of under `most` elements. Each order of magnitude is as likely for either side.
pub fn shape(rng: &mut Rng, most: usize) -> (usize, usize) {
    let len = most as f64 * (0.3 + 0.7 * rng.f64());
    let cols = len.powf(rng.f64()) as usize;
    (len as usize / cols, cols)
}
