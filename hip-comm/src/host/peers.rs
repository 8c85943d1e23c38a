//! Every call of MPI. All are non-blocking, so that a wait can end at its deadline.

use std::ffi::{CStr, c_char, c_int, c_void};
use std::mem::{self, MaybeUninit};
use std::thread;
use std::time::{Duration, Instant};

use hip_rt::Cause;
use mpi::ffi;
use mpi::raw::AsRaw;
use mpi::topology::SimpleCommunicator;

use crate::options::overdue;
use crate::plan::{Collective, Place};
use crate::reduction::Combine;

/// Calls an MPI function, and turns its status into a result.
macro_rules! call {
    ($function:ident($($argument:expr),*)) => {
        check(stringify!($function), ffi::$function($($argument),*))
    };
}

/// One message of an exchange.
pub(super) struct Transfer {
    pub peer: usize,
    pub sends: bool,
    pub address: *mut u8,
    pub len: usize,
}

/// Our own copy of the program's MPI communicator.
pub(super) struct Peers {
    raw: ffi::MPI_Comm,
    pub place: Place,
    pub timeout: Duration,
}

// SAFETY: `admit` checks that MPI allows calls from the current thread.
unsafe impl Send for Peers {}

/// Refuses to call MPI after its end, or from a thread that it does not allow.
pub(super) fn admit() -> Result<(), Cause> {
    let (mut ended, mut level, mut is_main) = (0, 0, 0);
    // SAFETY: any thread may make these calls, the first also after MPI's end.
    let allowed = unsafe {
        call!(MPI_Finalized(&mut ended))?;
        if ended != 0 {
            return Err(Cause::Invalid("MPI has ended: keep its `Universe` alive".into()));
        }
        call!(MPI_Query_thread(&mut level))?;
        call!(MPI_Is_thread_main(&mut is_main))?;
        is_main != 0 || level == ffi::RSMPI_THREAD_MULTIPLE
    };
    let problem = "only the thread that started MPI may call it, without `Threading::Multiple`";
    if allowed { Ok(()) } else { Err(Cause::Invalid(problem.into())) }
}

impl Peers {
    pub fn new(ranks: &SimpleCommunicator, timeout: Duration) -> Result<Self, Cause> {
        admit()?;
        let (mut rank, mut size) = (0, 0);
        // SAFETY: `ranks` is a live communicator, and all results are writable.
        unsafe {
            // MPI may still write this after an error, and then it is leaked.
            let copy = Box::into_raw(Box::new(ffi::RSMPI_COMM_NULL));
            let request = start(|request| call!(MPI_Comm_idup(ranks.as_raw(), copy, request)))?;
            wait("the start of MPI's communicator", &mut [request], timeout)?;
            let raw = *Box::from_raw(copy);
            call!(MPI_Comm_set_errhandler(raw, ffi::RSMPI_ERRORS_RETURN))?;
            call!(MPI_Comm_rank(raw, &mut rank))?;
            call!(MPI_Comm_size(raw, &mut size))?;
            Ok(Self { raw, place: Place { rank: rank as usize, size: size as usize }, timeout })
        }
    }

    /// Runs a collective on shares of `share` bytes. A broadcast's root reads `input`.
    ///
    /// # Safety
    ///
    /// The thread is admitted, all ranks make this call, and the memory has this rank's shares,
    /// each under 2 GiB. After an error MPI may still use the memory, so it must be leaked.
    pub unsafe fn collective(
        &self,
        collective: Collective,
        share: usize,
        input: *mut u8,
        output: *mut u8,
    ) -> Result<(), Cause> {
        let (comm, from, to) = (self.raw, input.cast::<c_void>(), output.cast::<c_void>());
        let width = collective.reduction().map_or(1, |reduction| reduction.width);
        let count = (share / width) as c_int;
        // SAFETY: the caller's promise. The operation's function takes elements of this width.
        unsafe {
            let kind = match width {
                1 => ffi::RSMPI_UINT8_T,
                2 => ffi::RSMPI_UINT16_T,
                4 => ffi::RSMPI_UINT32_T,
                _ => ffi::RSMPI_UINT64_T,
            };
            let mut op = ffi::RSMPI_SUM;
            if let Some(reduction) = collective.reduction() {
                // MPI has no 16-bit floats, and ours gives the same results as `Cards` does.
                let function =
                    mem::transmute::<Combine, ffi::MPI_User_function>(reduction.function);
                call!(MPI_Op_create(function, 1, &mut op))?;
            }
            let request = start(|request| match collective {
                Collective::AllReduce(_) => {
                    call!(MPI_Iallreduce(from, to, count, kind, op, comm, request))
                }
                Collective::Reduce(_, root) => {
                    call!(MPI_Ireduce(from, to, count, kind, op, root as c_int, comm, request))
                }
                Collective::ReduceScatter(_) => {
                    call!(MPI_Ireduce_scatter_block(from, to, count, kind, op, comm, request))
                }
                Collective::Broadcast { root, .. } => {
                    let at = if root == self.place.rank { from } else { to };
                    call!(MPI_Ibcast(at, count, kind, root as c_int, comm, request))
                }
                Collective::AllGather { .. } => {
                    call!(MPI_Iallgather(from, count, kind, to, count, kind, comm, request))
                }
            })?;
            wait("a call of MPI", &mut [request], self.timeout)?;
            if collective.reduction().is_some() {
                call!(MPI_Op_free(&mut op))?;
            }
        }
        Ok(())
    }

    /// # Safety
    ///
    /// As for [`collective`](Self::collective), of each transfer's memory and peer.
    pub unsafe fn exchange(&self, transfers: &[Transfer]) -> Result<(), Cause> {
        // SAFETY: the caller's promise.
        unsafe {
            let (comm, kind) = (self.raw, ffi::RSMPI_UINT8_T);
            let requests = transfers.iter().map(|transfer| {
                let (at, len) = (transfer.address.cast(), transfer.len as c_int);
                let peer = transfer.peer as c_int;
                start(|request| match transfer.sends {
                    true => call!(MPI_Isend(at, len, kind, peer, 0, comm, request)),
                    false => call!(MPI_Irecv(at, len, kind, peer, 0, comm, request)),
                })
            });
            wait("a call of MPI", &mut requests.collect::<Result<Vec<_>, _>>()?, self.timeout)
        }
    }

    /// Gives up the communicator, on which requests are open that cannot be cancelled.
    pub fn abandon(&mut self) {
        // SAFETY: it is a constant.
        self.raw = unsafe { ffi::RSMPI_COMM_NULL };
    }
}

impl Drop for Peers {
    fn drop(&mut self) {
        // SAFETY: the communicator is ours, and has no open request unless it was abandoned.
        unsafe {
            if self.raw != ffi::RSMPI_COMM_NULL && admit().is_ok() {
                ffi::MPI_Comm_free(&mut self.raw);
            }
        }
    }
}

/// # Safety
///
/// `call` writes the request if it succeeds.
unsafe fn start(
    call: impl FnOnce(*mut ffi::MPI_Request) -> Result<(), Cause>,
) -> Result<ffi::MPI_Request, Cause> {
    let mut request = MaybeUninit::uninit();
    call(request.as_mut_ptr())?;
    // SAFETY: the caller's promise.
    Ok(unsafe { request.assume_init() })
}

/// # Safety
///
/// The thread is admitted, and the requests are open.
unsafe fn wait(
    what: &str,
    requests: &mut [ffi::MPI_Request],
    timeout: Duration,
) -> Result<(), Cause> {
    let count = c_int::try_from(requests.len()).map_err(|_| Cause::TooLarge)?;
    let (begun, mut done) = (Instant::now(), 0);
    loop {
        // SAFETY: the caller's promise.
        unsafe {
            call!(MPI_Testall(count, requests.as_mut_ptr(), &mut done, ffi::RSMPI_STATUSES_IGNORE))
        }?;
        match begun.elapsed() {
            _ if done != 0 => return Ok(()),
            waited if waited > timeout => return Err(Cause::Unavailable(overdue(what, timeout))),
            _ => thread::yield_now(),
        }
    }
}

fn check(call: &'static str, status: c_int) -> Result<(), Cause> {
    if status == ffi::MPI_SUCCESS as c_int {
        return Ok(());
    }
    let (mut text, mut len) = ([0 as c_char; ffi::MPI_MAX_ERROR_STRING as usize + 1], 0);
    // SAFETY: the text has the room that MPI asks for, and a zero after it.
    let meaning = unsafe {
        ffi::MPI_Error_string(status, text.as_mut_ptr(), &mut len);
        CStr::from_ptr(text.as_ptr()).to_string_lossy().into_owned()
    };
    Err(Cause::Library { library: "MPI", call, status, meaning })
}
