//! Stands in for the library on `cpu`. It logs what it is asked, and gets stuck or fails on request.
//! It moves no data but the notes of a lone rank; the suite on a GPU checks results.

use std::ffi::{c_int, c_void};
use std::sync::{Condvar, Mutex, MutexGuard};

use hip_rt::{Cause, sys as hip};

use super::lock;
use crate::sys::*;

/// What `ncclAllReduce` does.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Fault {
    #[default]
    None,
    Refuses,
    /// Until an abort.
    BlocksTheStream,
    /// Until an abort, or for a second.
    BlocksTheHost,
    NeverReturns,
}

#[derive(Default)]
pub struct State {
    pub version: i32,
    pub fault: Fault,
    pub background_status: ncclResult_t,
    pub log: Vec<String>,
    communicators: usize,
    aborted: bool,
}

static STATE: Mutex<Option<State>> = Mutex::new(None);
static ABORTED: Condvar = Condvar::new();

/// Gives one test the library, at this version.
pub fn install(version: i32) -> MutexGuard<'static, ()> {
    static ONE_TEST: Mutex<()> = Mutex::new(());
    let guard = lock(&ONE_TEST);
    *lock(&STATE) = Some(State { version, ..State::default() });
    guard
}

pub fn with<R>(change: impl FnOnce(&mut State) -> R) -> R {
    change(lock(&STATE).as_mut().expect("a test has installed it"))
}

fn log(line: impl Into<String>) -> ncclResult_t {
    with(|state| state.log.push(line.into()));
    ncclSuccess
}

fn wait_for_abort(seconds: u64) {
    let running = |state: &mut Option<State>| state.as_ref().is_some_and(|state| !state.aborted);
    drop(ABORTED.wait_timeout_while(
        lock(&STATE),
        std::time::Duration::from_secs(seconds),
        running,
    ));
}

fn new_communicator() -> ncclComm_t {
    with(|state| {
        state.communicators += 1;
        std::ptr::without_provenance_mut(state.communicators)
    })
}

pub struct Api(Functions);

impl Api {
    pub fn name(&self) -> &'static str {
        "RCCL"
    }

    pub fn failed(&self, call: &'static str, status: i32) -> Cause {
        Cause::Library { library: "RCCL", call, status, meaning: "as asked".into() }
    }

    pub fn lacks(&self, call: &'static str) -> Cause {
        Cause::Unavailable(format!("no {call}"))
    }
}

impl std::ops::Deref for Api {
    type Target = Functions;

    fn deref(&self) -> &Functions {
        &self.0
    }
}

pub fn open() -> Result<&'static Api, Cause> {
    static API: Api = Api(Functions {
        ncclGetVersion: Some(version),
        ncclGetUniqueId: Some(unique_id),
        ncclCommInitRank: Some(init_rank),
        ncclCommInitAll: Some(init_all),
        ncclCommDestroy: Some(destroy),
        ncclCommAbort: Some(abort),
        ncclCommGetAsyncError: Some(background_status),
        ncclAllReduce: Some(all_reduce),
        ncclAllGather: Some(all_gather),
        ncclGroupStart: Some(group_start),
        ncclGroupEnd: Some(group_end),
        ncclGetErrorString: None,
        ncclGetLastError: None,
        ncclReduce: None,
        ncclBroadcast: None,
        ncclReduceScatter: None,
        ncclSend: None,
        ncclRecv: None,
    });
    Ok(&API)
}

/// # Safety
///
/// `place` is writable.
unsafe fn answer<T>(place: *mut T, value: T) -> ncclResult_t {
    // SAFETY: the caller's promise.
    unsafe { place.write(value) };
    ncclSuccess
}

unsafe extern "C-unwind" fn version(version: *mut c_int) -> ncclResult_t {
    // SAFETY: the library's contract, as in all that follow.
    unsafe { answer(version, with(|state| state.version)) }
}

extern "C-unwind" fn unique_id(_: *mut ncclUniqueId) -> ncclResult_t {
    ncclSuccess
}

unsafe extern "C-unwind" fn init_rank(
    comm: *mut ncclComm_t,
    size: c_int,
    _: ncclUniqueId,
    _: c_int,
) -> ncclResult_t {
    if size > 1 {
        // The other ranks are late.
        wait_for_abort(1);
    }
    // SAFETY: see above.
    unsafe { answer(comm, new_communicator()) }
}

unsafe extern "C-unwind" fn init_all(
    comms: *mut ncclComm_t,
    len: c_int,
    _: *const c_int,
) -> ncclResult_t {
    for index in 0..len as usize {
        // SAFETY: see above.
        unsafe { answer(comms.add(index), new_communicator()) };
    }
    ncclSuccess
}

extern "C-unwind" fn destroy(comm: ncclComm_t) -> ncclResult_t {
    log(format!("destroy {}", comm.addr()))
}

extern "C-unwind" fn abort(comm: ncclComm_t) -> ncclResult_t {
    log(format!("abort {}", comm.addr()));
    with(|state| state.aborted = true);
    ABORTED.notify_all();
    ncclSuccess
}

unsafe extern "C-unwind" fn background_status(
    _: ncclComm_t,
    status: *mut ncclResult_t,
) -> ncclResult_t {
    // SAFETY: see above.
    unsafe { answer(status, with(|state| state.background_status)) }
}

extern "C-unwind" fn group_start() -> ncclResult_t {
    log("(")
}

extern "C-unwind" fn group_end() -> ncclResult_t {
    log(")")
}

unsafe extern "C-unwind" fn all_reduce(
    _: *const c_void,
    _: *mut c_void,
    count: usize,
    _: ncclDataType_t,
    _: ncclRedOp_t,
    comm: ncclComm_t,
    stream: hipStream_t,
) -> ncclResult_t {
    type Task = extern "C-unwind" fn(*mut c_void);
    unsafe extern "C" {
        fn hipLaunchHostFunc(stream: hipStream_t, task: Task, data: *mut c_void) -> c_int;
    }
    extern "C-unwind" fn kernel(_: *mut c_void) {
        wait_for_abort(60);
    }
    let mut device = 0;
    // SAFETY: `device` is writable.
    let _ = unsafe { hip::hipGetDevice(&mut device) };
    log(format!("reduce {count} with {} on card {device}", comm.addr()));
    match with(|state| state.fault) {
        Fault::None => ncclSuccess,
        Fault::Refuses => 5,
        // SAFETY: see above.
        Fault::BlocksTheStream => unsafe { hipLaunchHostFunc(stream, kernel, comm.cast()) as _ },
        Fault::NeverReturns => loop {
            std::thread::park();
        },
        Fault::BlocksTheHost => {
            wait_for_abort(1);
            std::thread::sleep(std::time::Duration::from_millis(100));
            log("returns")
        }
    }
}

unsafe extern "C-unwind" fn all_gather(
    from: *const c_void,
    to: *mut c_void,
    bytes: usize,
    _: ncclDataType_t,
    _: ncclComm_t,
    stream: hipStream_t,
) -> ncclResult_t {
    log("note");
    // SAFETY: see above.
    unsafe {
        hip::hipMemcpyAsync(to, from, bytes, hip::hipMemcpyKind::hipMemcpyDefault, stream.cast()).0
            as _
    }
}
