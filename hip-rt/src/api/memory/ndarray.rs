//! Copies to and from ndarray's arrays.

use ndarray::{
    Array1, Array2, ArrayRef, ArrayRef2, ArrayView, ArrayViewMut, Axis, Dimension, Ix0, Ix1, Ix2,
    Ix3, Ix4, Ix5, Ix6, IxDyn,
};

use super::array::cannot_copy;
use crate::{Buffer, DeviceArray, DeviceMatrix, DeviceSlice, Pod, Result};

/// The dimension of an array that [`Stream::upload_array`](crate::Stream::upload_array) takes.
pub trait ArrayShape: Dimension {
    /// A matrix for two axes, and otherwise a vector.
    type Buffer<T>;

    /// Gives this shape to a vector of its size.
    fn reshape<T: Pod>(&self, flat: Buffer<T>) -> Result<Self::Buffer<T>>;
}

impl ArrayShape for Ix2 {
    type Buffer<T> = Buffer<T, 2>;

    #[track_caller]
    fn reshape<T: Pod>(&self, flat: Buffer<T>) -> Result<Buffer<T, 2>> {
        Ok(flat.into_matrix(self[0], self[1])?)
    }
}

macro_rules! stay_flat {
    ($($dimension:ty),*) => {$(
        impl ArrayShape for $dimension {
            type Buffer<T> = Buffer<T>;

            fn reshape<T: Pod>(&self, flat: Buffer<T>) -> Result<Buffer<T>> {
                Ok(flat)
            }
        }
    )*};
}

stay_flat!(Ix0, Ix1, Ix3, Ix4, Ix5, Ix6, IxDyn);

impl<T: Pod + Sync> DeviceSlice<T> {
    /// Copies an array of as many elements, with any axes and strides, in row-major order.
    #[track_caller]
    pub fn copy_from_array<D: Dimension>(&mut self, host: &ArrayRef<T, D>) -> Result<()> {
        if host.len() != self.len() {
            return Err(cannot_copy(host.len(), self.len()).in_argument("host"));
        }
        upload(self, host.view())
    }

    /// Copies the elements into a new array.
    #[track_caller]
    pub fn to_array(&self) -> Result<Array1<T>> {
        Ok(self.to_vec()?.into())
    }
}

impl<T: Pod + Sync> DeviceMatrix<T> {
    /// Copies an array of the same shape, with any strides.
    #[track_caller]
    pub fn copy_from_array(&mut self, host: &ArrayRef2<T>) -> Result<()> {
        let (rows, cols) = host.dim();
        if (rows, cols) != (self.rows(), self.cols()) {
            let own = format!("{} x {}", self.rows(), self.cols());
            return Err(cannot_copy(format!("{rows} x {cols}"), own).in_argument("host"));
        }
        upload(self, host.view())
    }

    /// Copies the elements into a new row-major array.
    #[track_caller]
    pub fn to_array(&self) -> Result<Array2<T>> {
        let array = Array2::from_shape_vec((self.rows(), self.cols()), self.to_vec()?);
        // Only an empty matrix can have a side that is too long.
        Ok(array.map_err(|_| crate::Cause::TooLarge)?)
    }
}

#[track_caller]
fn upload<T: Pod + Sync, D: Dimension, const N: usize>(
    device: &mut DeviceArray<T, N>,
    host: ArrayView<'_, T, D>,
) -> Result<()> {
    if let Some(elements) = host.as_slice() {
        return device.copy_from_host(elements);
    }
    device.upload_with(|first, chunk| {
        gather(host.view(), 0, first, chunk);
        Ok(())
    })
}

/// Fills `chunk` with the elements from `first` on, in row-major order. The axes before `axis`
/// have one index each.
fn gather<T: Copy, D: Dimension>(
    host: ArrayView<'_, T, D>,
    axis: usize,
    mut first: usize,
    mut chunk: &mut [T],
) {
    let inner = host.len() / host.len_of(Axis(axis));
    while !chunk.is_empty() {
        let (index, offset) = (first / inner, first % inner);
        let whole = if offset == 0 { chunk.len() / inner } else { 0 };
        let slab = host.slice_axis(Axis(axis), (index..index + whole.max(1)).into());
        let (part, rest) = chunk.split_at_mut(chunk.len().min(slab.len() - offset));
        if whole > 0 {
            ArrayViewMut::from_shape(slab.raw_dim(), &mut *part).expect("one size").assign(&slab);
        } else {
            gather(slab, axis + 1, offset, part);
        }
        (first, chunk) = (first + part.len(), rest);
    }
}
