//! Turns a processor fault in a kernel into a pause of its thread.

use super::abi::{Block, reason};
use super::fiber;
use libc::{c_int, c_void, sigaction, siginfo_t};
use std::cell::Cell;
use std::sync::LazyLock;
use std::{mem, ptr};

const SIGNALS: [c_int; 5] =
    [libc::SIGSEGV, libc::SIGBUS, libc::SIGILL, libc::SIGTRAP, libc::SIGFPE];

thread_local! {
    static RUNNING: Cell<*mut Block> = const { Cell::new(ptr::null_mut()) };
}

/// Installs the handler, and keeps the actions that it replaced.
static PREVIOUS: LazyLock<[sigaction; SIGNALS.len()]> = LazyLock::new(|| {
    // SAFETY: zeros are a valid sigaction, and `handle` has the signature that SA_SIGINFO asks for.
    SIGNALS.map(|signal| unsafe {
        let (mut action, mut previous): (sigaction, sigaction) = mem::zeroed();
        action.sa_sigaction = handle as *const () as usize;
        // The handler never returns from a kernel's fault, so the signal must not stay blocked.
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK | libc::SA_NODEFER;
        sigaction(signal, &action, &mut previous);
        previous
    })
});

/// Runs `body`, in which any fault is taken to be that of `block`'s running fiber.
pub fn catching<T>(block: *mut Block, body: impl FnOnce() -> T) -> T {
    LazyLock::force(&PREVIOUS);
    RUNNING.set(block);
    let result = body();
    RUNNING.set(ptr::null_mut());
    result
}

unsafe extern "C" fn handle(signal: c_int, info: *mut siginfo_t, context: *mut c_void) {
    // SAFETY: the system passes a valid siginfo, which has an address for these signals.
    let (code, address) = unsafe { ((*info).si_code, (*info).si_addr()) };
    let block = RUNNING.get();
    // Signals that a program sends have no positive code.
    if !block.is_null() && code > 0 {
        // SAFETY: the fault was in a fiber of this block, which is dropped and never resumed.
        unsafe {
            (*block).reason = reason::SIGNAL;
            let pause = &mut (*block).pauses[(*block).lane()];
            (pause.line, pause.lanes, pause.value) = (signal as u32, code as u64, address as u64);
            fiber::suspend(block);
        }
    }
    let Some((_, previous)) = SIGNALS.iter().zip(&*PREVIOUS).find(|(it, _)| **it == signal) else {
        return;
    };
    // SAFETY: the earlier action is called as its flags say, or is put back to take the signal.
    unsafe {
        if previous.sa_flags & libc::SA_SIGINFO != 0 {
            type Handler = unsafe extern "C" fn(c_int, *mut siginfo_t, *mut c_void);
            mem::transmute::<usize, Handler>(previous.sa_sigaction)(signal, info, context);
        } else {
            sigaction(signal, previous, ptr::null_mut());
            libc::raise(signal);
        }
    }
}
