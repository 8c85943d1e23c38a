use hip_rt::{Arg, Cause, DeviceMatrix, DeviceSlice, Result};

use crate::job::{Matrix, Op};
use crate::{Element, Operand};

/// Matrices of one shape at equal distances, as a factor of [`gemm_batched`](crate::gemm_batched).
///
/// A single matrix converts to a batch of one, which serves every product.
#[derive(Clone, Copy, Debug)]
pub struct Batch<'a, T> {
    array: Array<'a, T>,
    pub(crate) count: usize,
    pub(crate) matrix: Matrix,
}

#[derive(Clone, Copy, Debug)]
enum Array<'a, T> {
    Slice(&'a DeviceSlice<T>),
    Matrix(&'a DeviceMatrix<T>),
}

impl<'a, T: Element> Batch<'a, T> {
    /// All of `slice`, as NumPy's array of the shape `[count, rows, cols]`.
    ///
    /// # Errors
    ///
    /// If that is not the slice's length.
    #[track_caller]
    pub fn new(slice: &'a DeviceSlice<T>, shape: [usize; 3]) -> Result<Self> {
        Self::strided(slice, shape, dense_strides(slice.len(), shape)?)
    }

    /// `[count, rows, cols]` within `slice`, where `strides` are the elements from one matrix to
    /// the next and from one row to the next. The matrices may overlap.
    ///
    /// # Errors
    ///
    /// If they do not fit in the slice, or the rows of one matrix overlap.
    #[track_caller]
    pub fn strided(
        slice: &'a DeviceSlice<T>,
        shape: [usize; 3],
        strides: [usize; 2],
    ) -> Result<Self> {
        let matrix = first_matrix(slice, shape, strides)?;
        Ok(Self { array: Array::Slice(slice), count: shape[0], matrix })
    }

    /// The transpose of each matrix as it is stored.
    pub fn t(self) -> Self {
        Self { matrix: Matrix { op: Op::Transposed, ..self.matrix }, ..self }
    }

    /// The conjugate transpose of each matrix as it is stored.
    pub fn h(self) -> Self {
        Self { matrix: Matrix { op: crate::operand::adjoint::<T>(), ..self.matrix }, ..self }
    }

    pub(crate) fn arg(&self) -> Arg<'a> {
        match self.array {
            Array::Slice(slice) => Arg::input(slice),
            Array::Matrix(matrix) => Arg::input(matrix),
        }
    }
}

impl<'a, T: Element> From<Operand<'a, T>> for Batch<'a, T> {
    fn from(operand: Operand<'a, T>) -> Self {
        Self { array: Array::Matrix(operand.array), count: 1, matrix: operand.matrix() }
    }
}

/// The results of [`gemm_batched`](crate::gemm_batched): a [`Batch`] whose matrices do not overlap.
#[derive(Debug)]
pub struct BatchMut<'a, T> {
    pub(crate) slice: &'a mut DeviceSlice<T>,
    pub(crate) count: usize,
    pub(crate) matrix: Matrix,
}

impl<'a, T: Element> BatchMut<'a, T> {
    /// [`Batch::new`], for writing.
    #[track_caller]
    pub fn new(slice: &'a mut DeviceSlice<T>, shape: [usize; 3]) -> Result<Self> {
        let strides = dense_strides(slice.len(), shape)?;
        Self::strided(slice, shape, strides)
    }

    /// [`Batch::strided`], for writing.
    ///
    /// # Errors
    ///
    /// Also unless the matrices lie one after another, or side by side within the pitch.
    #[track_caller]
    pub fn strided(
        slice: &'a mut DeviceSlice<T>,
        shape: [usize; 3],
        strides: [usize; 2],
    ) -> Result<Self> {
        let (matrix, [count, rows, cols]) = (first_matrix(slice, shape, strides)?, shape);
        if count > 1 && rows > 0 && cols > 0 {
            let [stride, pitch] = strides;
            let side_by_side = stride >= cols && (count - 1) * stride + cols <= pitch;
            if stride < matrix.span(1) && !side_by_side {
                return Err(Cause::Shape(format!(
                    "results of the shape {shape:?} with the strides {strides:?} must lie one \
                     after another or side by side, so that they cannot overlap"
                ))
                .into());
            }
        }
        Ok(Self { slice, count, matrix })
    }
}

fn dense_strides(len: usize, shape: [usize; 3]) -> Result<[usize; 2], Cause> {
    let [count, rows, cols] = shape;
    match rows.checked_mul(cols) {
        Some(stride) if stride.checked_mul(count) == Some(len) => Ok([stride, cols]),
        _ => Err(Cause::Shape(format!("{len} elements are not a batch of the shape {shape:?}"))),
    }
}

fn first_matrix<T: Element>(
    slice: &DeviceSlice<T>,
    shape: [usize; 3],
    strides: [usize; 2],
) -> Result<Matrix, Cause> {
    let ([count, rows, cols], [stride, pitch], len) = (shape, strides, slice.len());
    let span = || {
        let last_row = (count - 1).checked_mul(stride)?.checked_add((rows - 1).checked_mul(pitch)?);
        last_row?.checked_add(cols)
    };
    if !shape.contains(&0) && (pitch < cols || span().is_none_or(|span| span > len)) {
        return Err(Cause::Shape(format!(
            "a batch of the shape {shape:?} with the strides {strides:?} does not fit in {len} \
             elements"
        )));
    }
    let dense = Matrix::dense(slice.as_ptr().cast_mut().cast(), T::KIND, rows, cols);
    Ok(Matrix { pitch, stride: if count > 1 { stride } else { 0 }, ..dense })
}
