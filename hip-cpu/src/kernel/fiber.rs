use super::abi::{Block, reason};
use corosensei::stack::{DefaultStack, Stack, StackPointer};
use corosensei::{Coroutine, Yielder};
use std::{io, ptr};

/// Twice the private memory that a thread may have on a DCU.
const STACK_SIZE: usize = 256 << 10;

/// A stack on which threads of a block run, one after another.
pub struct Fiber(Coroutine<(), (), (), StaggeredStack>);

impl Fiber {
    /// `number` counts the fibers of `block`.
    pub fn new(block: *mut Block, number: usize) -> io::Result<Self> {
        let stack =
            StaggeredStack { pages: DefaultStack::new(STACK_SIZE)?, gap: number * 192 % 4096 };
        let serve = move |yielder: &Yielder<(), ()>, ()| loop {
            // SAFETY: `resume`'s caller has set the block up for a launch, and leaves it alone.
            unsafe {
                (*block).fiber = ptr::from_ref(yielder).cast();
                (*block).run.unwrap_unchecked()(block);
                (*block).reason = reason::IDLE;
            }
            yielder.suspend(());
        };
        Ok(Self(Coroutine::with_stack(stack, serve)))
    }

    /// Runs until the fiber's thread pauses, or until no thread is left to start.
    ///
    /// # Safety
    /// The fiber's block must describe a valid launch, and nothing may borrow it. A fiber that
    /// paused must go on in the same system thread.
    #[inline(always)]
    pub unsafe fn resume(&mut self) {
        self.0.resume(());
    }
}

impl Drop for Fiber {
    fn drop(&mut self) {
        // SAFETY: the stack holds nothing of Rust's that needs dropping, and nothing points to it.
        unsafe { self.0.force_reset() };
    }
}

/// Returns to the caller of `resume`.
///
/// # Safety
/// Must be called on a fiber of `block`.
pub unsafe extern "C" fn suspend(block: *mut Block) {
    // SAFETY: a running fiber keeps its own yielder in the block.
    unsafe {
        let fiber = (*block).fiber;
        (*fiber.cast::<Yielder<(), ()>>()).suspend(());
        (*block).fiber = fiber;
    }
}

/// If all stacks began at the same place in a page, their frames would fight over a few cache sets.
struct StaggeredStack {
    pages: DefaultStack,
    gap: usize,
}

// SAFETY: this is the inner stack, with its guard page, less a small and aligned gap at its base.
unsafe impl Stack for StaggeredStack {
    #[inline(always)]
    fn base(&self) -> StackPointer {
        // SAFETY: the gap is smaller than the stack.
        unsafe { StackPointer::new_unchecked(self.pages.base().get() - self.gap) }
    }

    fn limit(&self) -> StackPointer {
        self.pages.limit()
    }
}
