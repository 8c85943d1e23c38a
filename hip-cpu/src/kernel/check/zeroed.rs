use std::alloc::{self, Layout};
use std::ops::Deref;
use std::ptr::NonNull;

const HUGE_PAGE: usize = 2 << 20;

/// An array of zeros. A large one takes memory only where it is used.
pub struct Zeroed<T>(NonNull<[T]>);

// SAFETY: it owns its elements, like a Box.
unsafe impl<T: Send> Send for Zeroed<T> {}
// SAFETY: as for Send.
unsafe impl<T: Sync> Sync for Zeroed<T> {}

impl<T> Zeroed<T> {
    /// `None` if the system has no room.
    ///
    /// # Safety
    /// Zeros must be a valid `T`, which has a size and needs no drop.
    pub unsafe fn new(len: usize) -> Option<Self> {
        let layout = Layout::array::<T>(len.max(1)).ok()?;
        // SAFETY: the layout has a size.
        let start = NonNull::new(unsafe { alloc::alloc_zeroed(layout) })?;
        if layout.size() >= 2 * HUGE_PAGE {
            let pages = (start.as_ptr() as usize).next_multiple_of(HUGE_PAGE);
            // SAFETY: the advice changes no contents, and the pages lie in the allocation.
            unsafe { libc::madvise(pages as _, layout.size() - HUGE_PAGE, libc::MADV_HUGEPAGE) };
        }
        Some(Self(NonNull::slice_from_raw_parts(start.cast(), len.max(1))))
    }
}

impl<T> Deref for Zeroed<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        // SAFETY: the elements are valid, as the caller of `new` promised.
        unsafe { self.0.as_ref() }
    }
}

impl<T> Drop for Zeroed<T> {
    fn drop(&mut self) {
        // SAFETY: the global allocator gave this memory, with an array's layout.
        drop(unsafe { Box::from_raw(self.0.as_ptr()) });
    }
}
