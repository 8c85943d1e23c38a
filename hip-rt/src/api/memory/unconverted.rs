use std::fmt;

use crate::Error;

/// The error of a conversion that takes a buffer, with that buffer as it was. `?` turns it into
/// an [`Error`].
///
/// ```
/// let buffer = hip_rt::Device::new(0)?.stream()?.upload(&[1, 2, 3])?;
/// let refused = buffer.into_matrix(2, 2).unwrap_err();
/// assert_eq!(refused.buffer.to_vec()?, [1, 2, 3]);
/// # Ok::<(), hip_rt::Error>(())
/// ```
pub struct Unconverted<B> {
    /// Why it was not converted.
    pub error: Error,
    /// The buffer.
    pub buffer: B,
}

impl<B> From<Unconverted<B>> for Error {
    fn from(unconverted: Unconverted<B>) -> Self {
        unconverted.error
    }
}

impl<B> fmt::Display for Unconverted<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.error, f)
    }
}

impl<B> fmt::Debug for Unconverted<B> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl<B> std::error::Error for Unconverted<B> {}
