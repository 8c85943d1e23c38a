use super::Launch;
use super::abi::{Block, Dim3, Pause, reason};
use crate::status::Status;
use crate::{fault, memory};
use std::ffi::{CStr, c_char};

pub type Outcome = Result<(), Box<Failure>>;

/// Why a block cannot go on.
pub struct Failure {
    status: Status,
    thread: Option<u32>,
    message: String,
}

impl Failure {
    #[cold]
    pub fn new(status: Status, thread: Option<u32>, message: String) -> Box<Self> {
        Box::new(Self { status, thread, message })
    }

    #[cold]
    pub fn no_room_for_checks() -> Box<Self> {
        let message = "no memory is left for the checks, which take four times the data's size";
        Self::new(Status::OUT_OF_RESOURCES, None, message.to_owned())
    }

    /// A thread waits in `operation` at `pause`, and can never leave it because of `cause`.
    #[cold]
    pub fn stuck(thread: u32, operation: &str, pause: &Pause, cause: &str) -> Box<Self> {
        let message = format!("the {operation} at {} cannot complete: {cause}", site(pause));
        Self::new(Status::LAUNCH_FAILURE, Some(thread), message)
    }

    /// The running thread failed an assertion or a conversion, or got a signal.
    #[cold]
    pub fn crash(block: &Block) -> Box<Self> {
        let pause = &block.pauses[block.lane()];
        let (status, message) = match pause.line as i32 {
            _ if block.reason == reason::ASSERTION => {
                let text = literal(pause.value as *const c_char);
                (Status::ASSERT, format!("assertion `{text}` failed at {}", site(pause)))
            }
            _ if block.reason == reason::CONVERSION => {
                let message = "does not fit its integer type. A card clamps it and a CPU does not: \
                    clamp it first, or use __float2int_rz or its kin";
                (
                    Status::LAUNCH_FAILURE,
                    format!("the number converted at {} {message}", site(pause)),
                )
            }
            libc::SIGSEGV | libc::SIGBUS => (Status::ILLEGAL_ADDRESS, bad_access(pause)),
            libc::SIGFPE => (Status::LAUNCH_FAILURE, "integer division by zero or overflow".into()),
            _ => (Status::LAUNCH_FAILURE, "trap or illegal instruction".into()),
        };
        Self::new(status, Some(block.thread), message)
    }

    pub fn raise(&self, launch: &Launch, block: Dim3) {
        let (name, message) = (launch.kernel.name(), &self.message);
        let thread = self.thread.map(|thread| launch.shape.block.point(thread.into()));
        let thread = thread.map_or(String::new(), |thread| format!(", thread {thread}"));
        fault::raise(self.status, format_args!("kernel {name}, block {block}{thread}: {message}"));
    }
}

fn bad_access(pause: &Pause) -> String {
    let address = pause.value as usize;
    match memory::find(address) {
        // A general protection fault comes with no address.
        _ if pause.lanes == libc::SI_KERNEL as u64 => "misaligned or wild address".into(),
        Some(allocation) => allocation.locate(address),
        None => format!("illegal address {address:#x}"),
    }
}

pub fn site(pause: &Pause) -> String {
    format!("{}:{}", literal(pause.file), pause.line)
}

fn literal(text: *const c_char) -> String {
    // SAFETY: a pause's texts are string literals of the kernel, whose launch keeps them alive.
    unsafe { CStr::from_ptr(text) }.to_string_lossy().into_owned()
}
