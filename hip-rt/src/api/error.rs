use std::borrow::Cow;
use std::fmt;
use std::panic::Location;

use crate::{Cause, Status, raw};

/// The result of a hip-rt call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong, in which kernel and argument if any, and at which line of the caller.
///
/// `Debug` prints the same sentence as `Display`, so `main` can return this type.
///
/// ```
/// # use hip_rt::{Cause, Device};
/// let stream = Device::new(0)?.stream()?;
/// let error = stream.zeros::<f32>(usize::MAX).unwrap_err();
/// assert!(matches!(error.cause(), Cause::TooLarge));
/// assert_eq!(error.location().line(), line!() - 2);
/// # Ok::<(), hip_rt::Error>(())
/// ```
#[derive(thiserror::Error)]
#[error(transparent)]
pub struct Error(Box<Report>);

#[derive(Debug, thiserror::Error)]
#[error(
    "{}{}{cause} (at {}:{})",
    kernel.as_ref().map_or(String::new(), |name| format!("kernel `{name}`: ")),
    argument.as_ref().map_or(String::new(), |name| format!("argument `{name}`: ")),
    location.file(),
    location.line()
)]
struct Report {
    cause: Cause,
    kernel: Option<String>,
    argument: Option<Cow<'static, str>>,
    location: &'static Location<'static>,
}

impl Error {
    /// What went wrong.
    pub fn cause(&self) -> &Cause {
        &self.0.cause
    }

    /// The status, if the HIP runtime reported the error.
    pub fn status(&self) -> Option<Status> {
        self.0.cause.status()
    }

    /// The kernel that the failed call was about.
    pub fn kernel(&self) -> Option<&str> {
        self.0.kernel.as_deref()
    }

    /// The name of the argument at fault, or `#3` for the third if it has none.
    pub fn argument(&self) -> Option<&str> {
        self.0.argument.as_deref()
    }

    /// Where the failed call was made.
    pub fn location(&self) -> &'static Location<'static> {
        self.0.location
    }

    /// An error of the call at `location`. A closure needs this, since `?` there would give the
    /// closure's own line.
    #[cold]
    pub fn at(cause: Cause, location: &'static Location<'static>) -> Self {
        cause.mark_reported();
        Self(Box::new(Report { cause, kernel: None, argument: None, location }))
    }

    /// The same error, with the kernel that it is about.
    #[must_use]
    pub fn in_kernel(mut self, name: &str) -> Self {
        self.0.kernel = Some(name.to_owned());
        self
    }

    /// The same error, with the argument at fault.
    #[must_use]
    pub fn in_argument(mut self, name: impl Into<Cow<'static, str>>) -> Self {
        self.0.argument = Some(name.into());
        self
    }

    /// Adds the caller's location, where `?` would have to convert twice.
    #[inline]
    #[track_caller]
    pub(crate) fn of<T>(result: raw::Result<T>) -> Result<T> {
        Ok(result?)
    }

    /// [`Self::of`], for a check of one argument.
    #[inline]
    #[track_caller]
    pub(crate) fn of_argument<T>(name: &'static str, result: raw::Result<T>) -> Result<T> {
        Self::of(result).map_err(|error| error.in_argument(name))
    }
}

impl From<Cause> for Error {
    #[cold]
    #[track_caller]
    fn from(cause: Cause) -> Self {
        Self::at(cause, Location::caller())
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl Status {
    /// Turns the status of a raw HIP call, or of a C++ function that returns one, into a result.
    #[track_caller]
    pub fn check(self, call: &'static str) -> Result<()> {
        Ok(raw::check(call, self.0)?)
    }
}
