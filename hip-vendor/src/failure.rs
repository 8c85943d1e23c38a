use hip_rt::{Cause, Error};

/// An error on its way out of a closure, such as that of `Stream::submit`.
///
/// A closure cannot know its caller's line. `?` in the `#[track_caller]` function around it does,
/// and makes this an [`Error`].
#[derive(Debug)]
pub enum Failure {
    /// One that has no location yet.
    Cause(Cause),
    /// One from hip-rt.
    Error(Error),
}

impl From<Cause> for Failure {
    fn from(cause: Cause) -> Self {
        Self::Cause(cause)
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl From<Failure> for Error {
    #[track_caller]
    fn from(failure: Failure) -> Self {
        match failure {
            Failure::Cause(cause) => Self::from(cause),
            Failure::Error(error) => error,
        }
    }
}
