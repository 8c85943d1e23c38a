use std::ffi::{CStr, CString, c_char};
use std::fmt;
use std::panic::Location;

use hip_sys::hipError_t;

/// The result of a hip-rt call.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The result of an inner step. `?` in a `#[track_caller]` function adds the user's location.
pub(crate) type Step<T = ()> = Result<T, Cause>;

/// Calls a HIP function and turns its status into a [`Step`].
macro_rules! call {
    ($function:ident($($argument:expr),* $(,)?)) => {
        $crate::error::check(stringify!($function), hip_sys::$function($($argument),*))
    };
}

/// What went wrong, in which kernel if any, and at which line of the caller.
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
    "{}{cause} (at {}:{})",
    kernel.as_ref().map_or(String::new(), |name| format!("kernel `{name}`: ")),
    location.file(),
    location.line()
)]
struct Report {
    cause: Cause,
    kernel: Option<String>,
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

    /// Where the failed call was made.
    pub fn location(&self) -> &'static Location<'static> {
        self.0.location
    }

    pub(crate) fn at(cause: Cause, location: &'static Location<'static>) -> Self {
        Self(Box::new(Report { cause, kernel: None, location }))
    }

    pub(crate) fn in_kernel(mut self, name: &str) -> Self {
        self.0.kernel = Some(name.to_owned());
        self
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

/// The kinds of [`Error`].
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Cause {
    /// A HIP function failed.
    #[error("{call} failed with {status}{}", status.advice())]
    Call {
        /// The C function.
        call: &'static str,
        /// What it returned.
        status: Status,
    },
    /// The memory is not there, even with the cache of freed blocks emptied.
    #[error("out of memory: {call} of {bytes} bytes failed with {}", Status::OUT_OF_MEMORY)]
    OutOfMemory {
        /// The C function.
        call: &'static str,
        /// The size asked for.
        bytes: usize,
    },
    /// The process sees no card.
    #[error(
        "no device: hipGetDeviceCount found no card for platform `{}`. Run on a compute node \
         (under Slurm, ask for one with --gres=dcu:1 or --gres=gpu:1), check the \
         *_VISIBLE_DEVICES variables, or rebuild with HIP_PLATFORM=cpu; hip-doctor examines the \
         node",
        hip_sys::PLATFORM
    )]
    NoDevice,
    /// The binary holds no code that this card can run.
    #[error(
        "the card is {card}, but the kernels were built for {}; rebuild with {}={}",
        hip_sys::TARGETS.join(", "),
        hip_sys::TARGETS_VARIABLE,
        card.trim_start_matches("sm_")
    )]
    NoCode {
        /// The card's target, such as `gfx928`.
        card: String,
    },
    /// A size does not fit in the address space.
    #[error("the size is too large: it overflows the address space")]
    TooLarge,
    /// A range lies outside its array, or two shapes differ.
    #[error("{0}")]
    Shape(String),
    /// A launch is outside the limits of the device or the kernel.
    #[error("{0}")]
    Launch(String),
    /// Memory was used on a stream that it does not belong to.
    #[error("the memory belongs to another stream; move it with `move_to`")]
    WrongStream,
    /// Something of one device was used on another.
    #[error("it belongs to device {owner} and cannot be used on device {user}")]
    WrongDevice {
        /// The device that it belongs to.
        owner: usize,
        /// The device that it was used on.
        user: usize,
    },
    /// Something else holds the memory or the stream.
    #[error("{0}")]
    InUse(&'static str),
    /// The call cannot be part of a graph.
    #[error(
        "the stream is capturing a graph, which holds only launches, fills and copies \
         between its own buffers; use pinned memory, or make this call outside `capture`"
    )]
    Capturing,
    /// The installed runtime is too old for the call.
    #[error("this HIP runtime cannot {0}")]
    Unsupported(&'static str),
    /// Run-time compilation failed.
    #[error("{call} failed with {status}\n{log}")]
    Compile {
        /// The hiprtc function.
        call: &'static str,
        /// What it returned.
        status: String,
        /// The compiler's own messages.
        log: String,
    },
    /// An argument or an environment variable has a value that means nothing.
    #[error("{0}")]
    Invalid(String),
    /// The host failed: it had no memory or thread to give, or the caller's closure failed.
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

impl Cause {
    pub(crate) fn status(&self) -> Option<Status> {
        match self {
            Self::Call { status, .. } => Some(*status),
            Self::OutOfMemory { .. } => Some(Status::OUT_OF_MEMORY),
            Self::NoDevice => Some(Status(hipError_t::hipErrorNoDevice)),
            _ => None,
        }
    }
}

/// A status code of the HIP runtime. It prints with its name, number and meaning.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Status(pub hipError_t);

impl Status {
    /// `hipErrorOutOfMemory`.
    pub const OUT_OF_MEMORY: Self = Self(hipError_t::hipErrorOutOfMemory);

    /// Turns the status of a raw HIP call, or of a C++ function that returns one, into a result.
    #[track_caller]
    pub fn check(self, call: &'static str) -> Result<()> {
        Ok(check(call, self.0)?)
    }

    fn advice(self) -> &'static str {
        match self.0 {
            hipError_t::hipErrorIllegalAddress
            | hipError_t::hipErrorAssert
            | hipError_t::hipErrorLaunchFailure => {
                "; with HIP_RT_SYNC=1, a kernel's fault is reported at its launch"
            }
            hipError_t::hipErrorNotSupported => "; this HIP runtime or card lacks the feature",
            _ => "",
        }
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        // SAFETY: both take any number and return a static string.
        let (name, meaning) = unsafe {
            (text(hip_sys::hipGetErrorName(self.0)), text(hip_sys::hipGetErrorString(self.0)))
        };
        write!(f, "{name} ({})", self.0.0)?;
        // HIP 5 gives the name again.
        if meaning != name {
            write!(f, ": {meaning}")?;
        }
        Ok(())
    }
}

#[inline]
pub(crate) fn check(call: &'static str, status: hipError_t) -> Step {
    if status == hipError_t::hipSuccess {
        return Ok(());
    }
    // HIP 7 and CUDA keep an error until it is read, and C++ code in this thread would take it
    // for its own.
    // SAFETY: it has no preconditions.
    let _ = unsafe { hip_sys::hipGetLastError() };
    Err(Cause::Call { call, status: Status(status) })
}

/// Reads the status of a query, where `NotReady` only means "still running".
pub(crate) fn is_done(query: Step) -> Step<bool> {
    match query {
        Err(Cause::Call { status: Status(hipError_t::hipErrorNotReady), .. }) => Ok(false),
        other => other.map(|()| true),
    }
}

/// Copies a string of the runtime's.
///
/// # Safety
///
/// `pointer` is null or points to a C string.
pub(crate) unsafe fn text(pointer: *const c_char) -> String {
    if pointer.is_null() {
        return String::new();
    }
    // SAFETY: the caller's promise.
    unsafe { CStr::from_ptr(pointer) }.to_string_lossy().into_owned()
}

pub(crate) fn c_string(text: &str) -> Step<CString> {
    CString::new(text).map_err(|error| {
        Cause::Invalid(format!("the text has a NUL at byte {}", error.nul_position()))
    })
}
