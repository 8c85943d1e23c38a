//! Correct uses of HIP that some release of AMD's runtime gets wrong.
//!
//! With `HIP_CPU_FAULTS=1` each ends the process, since a caller could swallow an error.

use crate::fault::report;
use crate::settings::SETTINGS;
use std::cell::Cell;
use std::sync::Once;

#[derive(Clone, Copy)]
pub enum Hazard {
    ShortMemset,
    CallAfterThreadState,
    ExitFromThread,
    EventOfDestroyedStream,
    GraphBranches,
    DefaultKind2D,
    PinnedMemset2D,
    CapturedMemset,
    CapturedManagedCopy2D,
    BlockingSync,
    BundleForAnotherCard,
    DefaultStandard,
    EmptyHeader,
    InstanceTwice,
    InstanceSpelling,
    HalfHeader,
}

impl Hazard {
    /// Ends the process if the setting is on and the hazard `applies`.
    pub fn stop_if(self, applies: impl FnOnce() -> bool) {
        if SETTINGS.faults && applies() {
            report(format_args!("HIP_CPU_FAULTS: {}", self.description()));
            std::process::abort();
        }
    }

    fn description(self) -> &'static str {
        match self {
            Self::ShortMemset => {
                "a memset starts off an 8-byte boundary and ends before the next; \
                 HIP 5.2 overwrites the card's memory"
            }
            Self::CallAfterThreadState => {
                "a HIP call comes from a destructor that runs after the thread's HIP state is \
                 freed; HIP 6.3 corrupts the heap"
            }
            Self::ExitFromThread => {
                "exit is called on a thread that has used HIP and is not the main one; \
                 HIP 6.3 crashes"
            }
            Self::EventOfDestroyedStream => {
                "an event is queried or waited for after its stream was destroyed; \
                 HIP reads the freed stream from 5.7 on"
            }
            Self::GraphBranches => {
                "a graph has branches; HIP 5.7 to 6.4 start them early, or crash"
            }
            Self::DefaultKind2D => {
                "a 2-D copy of kind hipMemcpyDefault starts inside an allocation; \
                 HIP 5.7 adds the offset twice"
            }
            Self::PinnedMemset2D => {
                "hipMemset2DAsync is given rows of pinned memory; several releases set only one"
            }
            Self::CapturedMemset => {
                "a memset is captured; HIP 7.0 keeps its pattern where other work overwrites it"
            }
            Self::CapturedManagedCopy2D => {
                "a 2-D copy of managed memory is captured with hipMemcpyDeviceToDevice; \
                 late HIP 6 and HIP 7 may run it at instantiation and never on replay"
            }
            Self::BlockingSync => {
                "a wait relies on hipEventBlockingSync; HIP up to 6.2 ignores the flag, and spins"
            }
            Self::BundleForAnotherCard => {
                "a module's bundle has no code for the card; HIP 5.2 and 5.3 abort"
            }
            Self::DefaultStandard => "hiprtc is given no -std option; AMD's then takes C++14",
            Self::EmptyHeader => "hiprtc is given an empty header; AMD's refuses it",
            Self::InstanceTwice => "hiprtc is given one name expression twice; HIP 6.3 refuses it",
            Self::InstanceSpelling => {
                "a name expression is not spelled as the demangler prints it; \
                 hiprtc up to 6.0 does not find it"
            }
            Self::HalfHeader => {
                "hiprtc source includes the toolkit's hip/hip_fp16.h; HIP 5.2 cannot compile it"
            }
        }
    }
}

/// Stands for the real runtime's thread-local state: made by a thread's first call, and destroyed
/// before the thread-locals that are older.
struct ThreadState;

impl Drop for ThreadState {
    fn drop(&mut self) {}
}

thread_local! {
    static STATE: ThreadState = const { ThreadState };
    static HAS_CALLED: Cell<bool> = const { Cell::new(false) };
}

/// Every call of the runtime begins here.
pub fn enter_runtime() {
    static WATCH_EXIT: Once = Once::new();
    Hazard::CallAfterThreadState.stop_if(|| {
        // SAFETY: the handler uses only statics and thread-locals that are never dropped.
        WATCH_EXIT.call_once(|| _ = unsafe { libc::atexit(check_exit) });
        HAS_CALLED.set(true);
        STATE.try_with(|_| ()).is_err()
    });
}

extern "C" fn check_exit() {
    // SAFETY: the call takes no argument. glibc wraps it only from 2.30.
    let thread = unsafe { libc::syscall(libc::SYS_gettid) };
    Hazard::ExitFromThread.stop_if(|| HAS_CALLED.get() && thread != std::process::id().into());
}
