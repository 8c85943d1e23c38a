use std::ffi::CString;

use hip_sys::hipError_t;

use super::status::Status;

/// The result of an inner call. `?` in a `#[track_caller]` function adds the user's location.
pub type Result<T = ()> = std::result::Result<T, Cause>;

const OTHER_CURES: &str = ". Among mixed cards, list each target or hide some with \
                           HIP_VISIBLE_DEVICES. If the card does run that code, set \
                           HIP_RT_CHECK_TARGET=0";

/// The kinds of [`Error`](crate::Error).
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
    /// A function of a library, such as rocBLAS, failed.
    #[error("{library}'s {call} failed with status {status}: {meaning}")]
    Library {
        /// The library's name.
        library: &'static str,
        /// The C function.
        call: &'static str,
        /// What it returned, in the library's own numbers.
        status: i32,
        /// What the library says of it.
        meaning: String,
    },
    /// Something that the call needs is missing: a library, its code for the card, or a peer.
    #[error("{0}")]
    Unavailable(String),
    /// The process is a child made by `fork`.
    #[error(
        "this process was forked after HIP had started, and HIP does not work in such a child; \
         fork before the first call, or start a new program"
    )]
    Forked,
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
        "the card is {card}, but the kernels were built for {}; rebuild with {}={}{}",
        hip_sys::TARGETS.join(", "),
        hip_sys::TARGETS_VARIABLE,
        card.trim_start_matches("sm_"),
        if card.starts_with("gfx") { OTHER_CURES } else { "" }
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

pub fn c_string(text: &str) -> Result<CString> {
    CString::new(text).map_err(|error| {
        Cause::Invalid(format!("the text has a NUL at byte {}", error.nul_position()))
    })
}
