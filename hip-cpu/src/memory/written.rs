//! What may have been written without the checks seeing it, so that they can tell what never was.

use parking_lot::Mutex;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};

/// Counts the unchecked kernels and the host functions that have run.
static UNSEEN_WORK: AtomicU64 = AtomicU64::new(0);

/// The part of one allocation that copies, fills and unchecked work may have written.
pub struct Written {
    /// From the lowest such address to the highest.
    span: Mutex<Option<Range<usize>>>,
    unseen_work_before: u64,
}

impl Written {
    pub fn nothing() -> Self {
        Self { span: None.into(), unseen_work_before: UNSEEN_WORK.load(Ordering::Relaxed) }
    }

    pub fn everything() -> Self {
        Self { span: Some(0..usize::MAX).into(), ..Self::nothing() }
    }

    /// Work is about to run that may write to any allocation.
    pub fn anywhere() {
        UNSEEN_WORK.fetch_add(1, Ordering::Relaxed);
    }

    pub fn add(&self, new: Range<usize>) {
        let mut span = self.span.lock();
        let old = span.take().unwrap_or(new.clone());
        *span = Some(old.start.min(new.start)..old.end.max(new.end));
    }

    pub fn span(&self) -> Range<usize> {
        match UNSEEN_WORK.load(Ordering::Relaxed) == self.unseen_work_before {
            true => self.span.lock().clone().unwrap_or(0..0),
            false => 0..usize::MAX,
        }
    }
}
