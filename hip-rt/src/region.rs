//! A part of an allocation, and how a piece of work uses it.

use std::ptr::NonNull;
use std::sync::Arc;

use crate::Stream;
use crate::allocation::Allocation;
use crate::span::Span;

/// A span inside an allocation. Whatever holds a region keeps that allocation alive: an [`Owned`]
/// by its `Arc`, and a view by borrowing its buffer.
#[derive(Clone, Copy)]
pub(crate) struct Region {
    allocation: NonNull<Allocation>,
    pub span: Span,
}

// SAFETY: a region stands for a `&Allocation`, and the bound checks that it is `Sync`.
unsafe impl Send for Region where Allocation: Sync {}
// SAFETY: as above.
unsafe impl Sync for Region where Allocation: Sync {}

impl Region {
    #[inline]
    pub fn allocation(&self) -> &Allocation {
        // SAFETY: the region's holder keeps the allocation alive, and it changes only while its
        // buffer is borrowed mutably, when no view exists.
        unsafe { self.allocation.as_ref() }
    }

    #[inline]
    pub fn stream(&self) -> &Stream {
        &self.allocation().stream
    }

    /// Another span of the same allocation.
    pub fn with(&self, span: Span) -> Self {
        Self { span, ..*self }
    }

    /// The whole allocation, kept alive for a graph.
    pub fn keep(&self) -> Owned {
        let pointer = self.allocation.as_ptr().cast_const();
        // SAFETY: the pointer came from `Arc::as_ptr`, and that `Arc` is alive.
        Owned::new(unsafe {
            Arc::increment_strong_count(pointer);
            Arc::from_raw(pointer)
        })
    }

    #[inline]
    pub fn used(&self, access: Access) -> Use<'_> {
        Use { region: self, access }
    }
}

/// A region together with a share in its allocation.
pub(crate) struct Owned {
    pub allocation: Arc<Allocation>,
    pub region: Region,
}

impl Owned {
    pub fn new(allocation: Arc<Allocation>) -> Self {
        let pointer =
            NonNull::new(Arc::as_ptr(&allocation).cast_mut()).expect("an Arc is not null");
        Self { region: Region { allocation: pointer, span: allocation.span }, allocation }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Access {
    Read,
    Write,
    /// The memory comes from another stream, and counts as written.
    Arrive,
}

/// What one piece of queued work does to one region.
#[derive(Clone, Copy)]
pub(crate) struct Use<'a> {
    pub region: &'a Region,
    pub access: Access,
}

impl Use<'_> {
    #[inline]
    pub fn writes(self) -> bool {
        self.access != Access::Read
    }
}

/// The uses of one piece of work, which can be walked more than once without allocating.
pub(crate) trait Uses<'a>: IntoIterator<Item = Use<'a>> + Clone {}

impl<'a, I: IntoIterator<Item = Use<'a>> + Clone> Uses<'a> for I {}
