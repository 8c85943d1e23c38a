use hip_rt::{Buffer, DeviceArray, DeviceMatrix, DeviceSlice, Pod, Result, ViewMut};
use num_complex::Complex;

/// `f32` or `f64`.
pub trait Float: Pod + Precision {}

impl Float for f32 {}
impl Float for f64 {}

pub trait Precision {
    const IS_DOUBLE: bool;
}

impl Precision for f32 {
    const IS_DOUBLE: bool = false;
}

impl Precision for f64 {
    const IS_DOUBLE: bool = true;
}

/// What a transform takes: a [`DeviceSlice`], or a [`DeviceMatrix`] whose rows are whole last axes.
///
/// A matrix with gaps, or an array that is not aligned like a complex number, goes through a copy.
pub trait Array<E: Pod>: Layout<E> {}

impl<E: Pod> Array<E> for DeviceSlice<E> {}
impl<E: Pod> Array<E> for DeviceMatrix<E> {}

pub trait Layout<E: Pod> {
    /// The rows, the columns and the pitch.
    fn layout(&self) -> [usize; 3];
    fn rows_mut(&mut self) -> Result<ViewMut<'_, E, 2>>;
}

impl<E: Pod> Layout<E> for DeviceSlice<E> {
    fn layout(&self) -> [usize; 3] {
        [1, self.len(), self.len()]
    }

    fn rows_mut(&mut self) -> Result<ViewMut<'_, E, 2>> {
        self.matrix_mut(1, self.len())
    }
}

impl<E: Pod> Layout<E> for DeviceMatrix<E> {
    fn layout(&self) -> [usize; 3] {
        [self.rows(), self.cols(), self.pitch()]
    }

    fn rows_mut(&mut self) -> Result<ViewMut<'_, E, 2>> {
        self.block_mut(.., ..)
    }
}

/// Whether the libraries can use the array where it is. rocFFT may write into gaps, and cuFFT wants
/// real numbers aligned like complex ones.
pub fn is_direct<T: Float, E: Pod, const D: usize>(array: &DeviceArray<E, D>) -> bool
where
    DeviceArray<E, D>: Array<E>,
{
    let [rows, cols, pitch] = array.layout();
    (rows == 1 || pitch == cols) && array.as_ptr().addr() % size_of::<Complex<T>>() == 0
}

/// A dense, aligned copy on the stream of `owner`.
#[track_caller]
pub fn gather<E: Pod>(array: &DeviceMatrix<E>, owner: &hip_rt::Stream) -> Result<Buffer<E>> {
    // SAFETY: the copy writes all of it.
    let mut copy = unsafe { owner.uninit(array.len()) }?;
    copy.matrix_mut(array.rows(), array.cols())?.copy_from(array)?;
    Ok(copy)
}

#[track_caller]
pub fn scatter<E: Pod>(copy: &DeviceSlice<E>, array: &mut DeviceMatrix<E>) -> Result<()> {
    array.copy_from(&*copy.matrix(array.rows(), array.cols())?)
}
