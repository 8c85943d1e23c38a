//! A part of an allocation, and how a piece of work uses it.

use std::ptr::NonNull;
use std::sync::Arc;

use super::allocation::{Allocation, Storage};
use super::sides::Footprint;
use super::stream::Stream;
use crate::raw::copy::End;
use crate::raw::span::Span;
use crate::raw::{Cause, Result};

/// A span inside an allocation. Whatever holds a region keeps that allocation alive: an [`Owned`]
/// or a graph by an `Arc`, and a view by borrowing its buffer.
#[derive(Clone, Copy)]
pub struct Region {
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

    pub fn whole(&self) -> Self {
        self.with(self.allocation().span)
    }

    /// A new share in the allocation.
    pub fn share(&self) -> Arc<Allocation> {
        let pointer = self.allocation.as_ptr().cast_const();
        // SAFETY: the pointer came from `Arc::as_ptr`, and that `Arc` is alive.
        unsafe {
            Arc::increment_strong_count(pointer);
            Arc::from_raw(pointer)
        }
    }

    pub fn end(&self) -> End {
        End { span: self.span, kind: self.allocation().kind() }
    }

    #[inline]
    pub fn used(&self, access: Access) -> Use<'_> {
        Use { region: self, access }
    }
}

/// A buffer's memory: a region together with a share in its allocation.
#[derive(Clone)]
pub struct Owned {
    allocation: Arc<Allocation>,
    pub region: Region,
}

impl Owned {
    pub fn new(stream: &Stream, span: Span, storage: Storage) -> Self {
        Self::of(Arc::new(Allocation { storage, span, stream: stream.clone() }))
    }

    pub fn of(allocation: Arc<Allocation>) -> Self {
        let pointer =
            NonNull::new(Arc::as_ptr(&allocation).cast_mut()).expect("an Arc is not null");
        Self { region: Region { allocation: pointer, span: allocation.span }, allocation }
    }

    /// The allocation to change, unless a graph holds it.
    pub fn exclusive(&mut self) -> Result<&mut Allocation> {
        let held = "a graph holds the buffer, so it cannot change hands; drop the graph";
        Arc::get_mut(&mut self.allocation).ok_or(Cause::InUse(held))
    }
}

impl Drop for Owned {
    fn drop(&mut self) {
        if Arc::strong_count(&self.allocation) > 1 {
            if let Ok(mut state) = self.allocation.stream.lock() {
                if let Some(capture) = &mut state.capture {
                    capture.buffer_dropped(&self.allocation);
                }
            }
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Access {
    Read,
    Write,
    /// The memory is changing streams. No work touches it, so its fence stays, but it is ordered
    /// as for a write, and either stream may name it.
    Move,
}

/// What one piece of queued work does to one region.
#[derive(Clone, Copy)]
pub struct Use<'a> {
    pub region: &'a Region,
    pub access: Access,
}

impl Use<'_> {
    #[inline]
    pub fn writes(self) -> bool {
        self.access != Access::Read
    }

    pub fn footprint(self) -> Footprint {
        Footprint { span: self.region.span, writes: self.writes() }
    }

    /// The footprint among the sides of an overlap. Host memory has one fence, which can follow
    /// only one raw stream, so any use of it counts as writing all of it.
    pub fn footprint_on_a_side(self) -> Footprint {
        match self.region.allocation().host() {
            Some(_) => Footprint { span: self.region.allocation().span, writes: true },
            None => self.footprint(),
        }
    }
}

/// The uses of one piece of work, which can be walked more than once without allocating.
pub trait Uses<'a>: IntoIterator<Item = Use<'a>, IntoIter: Clone> + Clone {}

impl<'a, I: IntoIterator<Item = Use<'a>, IntoIter: Clone> + Clone> Uses<'a> for I {}
