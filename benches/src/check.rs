//! The right sums, from a plain kernel in double precision.

use anyhow::{Result, bail};
use hip_rt::{Buffer, DeviceMatrix, DeviceSlice, Launch, Pod};

use crate::kernels::{CHUNK, find_wrong, reference};

pub struct Expected(Buffer<f64>);

impl Expected {
    /// The sums of the rows or, if `down`, of the columns.
    pub fn new<T: Pod>(matrix: &DeviceMatrix<T>, down: bool) -> Result<Self>
    where
        (): reference::Instance<T>,
    {
        let axes = [(matrix.rows(), matrix.pitch()), (matrix.cols(), 1)];
        let ((lines, apart), (terms, step)) = (axes[usize::from(down)], axes[usize::from(!down)]);
        let (stream, mut sums) = (matrix.stream(), matrix.stream().zeros(lines)?);
        let launch = Launch::covering(lines * terms.div_ceil(CHUNK as usize));
        // SAFETY: the counts and strides are the matrix's own, and there is a sum for each line.
        unsafe { reference(stream, launch, matrix, &mut sums, lines, apart, terms, step) }?;
        Ok(Self(sums))
    }

    /// Fails unless every sum is within a relative `tolerance`.
    pub fn check<S: Pod>(&self, sums: &DeviceSlice<S>, tolerance: f64) -> Result<()>
    where
        (): find_wrong::Instance<S>,
    {
        let (stream, n) = (sums.stream(), self.0.len());
        assert_eq!(sums.len(), n);
        let mut first = stream.upload(&[u64::MAX])?;
        // SAFETY: both have `n` elements.
        unsafe {
            find_wrong(stream, Launch::covering(n), sums, &self.0, n, tolerance, &mut first)
        }?;
        match first.to_vec()?[0] {
            u64::MAX => Ok(()),
            index => bail!("sum {index} is wrong"),
        }
    }
}

#[test]
fn one_wrong_or_missing_sum_is_found() -> Result<()> {
    let stream = hip_rt::Device::new(0)?.stream()?;
    let values = stream.upload(&[1.0_f32, 2.0, 3.0, 4.0])?;
    let expected = Expected::new(&*values.matrix(2, 2)?, true)?;
    expected.check(&stream.upload(&[4.0_f32, 6.0])?, 1e-6)?;
    for wrong in [6.0001, f32::NAN] {
        let error = expected.check(&stream.upload(&[4.0, wrong])?, 1e-6).unwrap_err();
        assert_eq!(error.to_string(), "sum 1 is wrong");
    }
    Ok(())
}
