//! A call's arrays as bytes. The libraries take no pitch, so a matrix with gaps goes through a
//! dense copy.

use std::ops::Range;

use hip_rt::{Arg, Buffer, DeviceArray, DeviceMatrix, Error, Pod, Result, Stream, View, ViewMut};

/// An array of any type, as rows of bytes (`D` = 2) or, once it is dense, as one run of them.
#[derive(Debug)]
pub(crate) enum Bytes<'a, const D: usize> {
    Read(View<'a, u8, D>),
    Write(ViewMut<'a, u8, D>),
}

impl<'a> Bytes<'a, 2> {
    pub fn read<T: Pod, const D: usize>(array: &'a DeviceArray<T, D>) -> Self {
        Self::Read(array.as_bytes())
    }

    pub fn write<T: Pod, const D: usize>(array: &'a mut DeviceArray<T, D>) -> Self {
        Self::Write(array.as_bytes_mut())
    }
}

impl<const D: usize> Bytes<'_, D> {
    pub fn get(&self) -> &DeviceArray<u8, D> {
        match self {
            Self::Read(view) => view,
            Self::Write(view) => view,
        }
    }

    fn arg(&mut self) -> Arg<'_> {
        match self {
            Self::Read(view) => Arg::input(view),
            Self::Write(view) => Arg::output(view),
        }
    }
}

/// Some of the bytes of one of a call's arrays.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub array: usize,
    pub bytes: Range<usize>,
}

/// A call's arrays, with a dense copy of each that has gaps.
pub(crate) struct Packed<'a>(Vec<(Bytes<'a, 2>, Option<Buffer<u8, 2>>)>);

impl<'a> Packed<'a> {
    /// Checks that `stream` may use the arrays, and tells whether it is capturing.
    #[track_caller]
    pub fn new(stream: &Stream, mut arrays: Vec<Bytes<'a, 2>>) -> Result<(Self, bool)> {
        let args: Vec<_> = arrays.iter_mut().map(Bytes::arg).collect();
        let capturing =
            stream.submit(args, |submission, _| Ok::<_, Error>(submission.is_capturing()))?;
        let mut packed = Vec::with_capacity(arrays.len());
        for array in arrays {
            let copy = dense_copy(stream, array.get())?;
            packed.push((array, copy));
        }
        Ok((Self(packed), capturing))
    }

    pub fn dense(&mut self) -> Dense<'_> {
        let dense = self.0.iter_mut().map(|(array, copy)| match (array, copy) {
            (_, Some(copy)) => copy.as_slice_mut().map(Bytes::Write),
            (Bytes::Read(view), None) => DeviceMatrix::as_slice(view).map(Bytes::Read),
            (Bytes::Write(view), None) => view.as_slice_mut().map(Bytes::Write),
        });
        Dense(dense.map(|array| array.expect("arrays with gaps have a copy")).collect())
    }

    /// Queues copying results to the arrays that have gaps.
    #[track_caller]
    pub fn unpack(self) -> Result<()> {
        for array in self.0 {
            if let (Bytes::Write(mut array), Some(copy)) = array {
                array.copy_from(&copy)?;
            }
        }
        Ok(())
    }
}

/// Outputs are copied as well, since a call may read them or leave a part unwritten.
#[track_caller]
fn dense_copy(stream: &Stream, matrix: &DeviceMatrix<u8>) -> Result<Option<Buffer<u8, 2>>> {
    if matrix.as_slice().is_some() {
        return Ok(None);
    }
    // SAFETY: the copy comes before any read.
    let copy = unsafe { stream.uninit(matrix.len()) }?;
    let mut copy = copy.into_matrix(matrix.rows(), matrix.cols())?;
    copy.copy_from(matrix)?;
    Ok(Some(copy))
}

/// A call's arrays as the back ends take them.
pub(crate) struct Dense<'a>(pub Vec<Bytes<'a, 1>>);

impl Dense<'_> {
    pub fn args(&mut self) -> Vec<Arg<'_>> {
        self.0.iter_mut().map(Bytes::arg).collect()
    }

    pub fn read(&self, part: &Part) -> Result<View<'_, u8>> {
        self.0[part.array].get().slice(part.bytes.clone())
    }

    pub fn write(&mut self, part: &Part) -> Result<ViewMut<'_, u8>> {
        match &mut self.0[part.array] {
            Bytes::Write(view) => view.slice_mut(part.bytes.clone()),
            Bytes::Read(_) => unreachable!("a plan writes only to outputs"),
        }
    }
}
