use super::Written;
use super::mapping::Mapping;
use crate::kernel::Kept;
use parking_lot::{Mutex, RwLock};
use std::fmt;
use std::ops::Range;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Device,
    Managed,
    Pinned,
    /// A `__device__` or `__constant__` variable.
    Variable {
        writable: bool,
    },
}

/// A piece of memory that the runtime knows.
pub struct Allocation {
    pub kind: Kind,
    pub device: usize,
    pub data: Range<usize>,
    pub shadow: Mutex<Kept>,
    pub written: Written,
    mapping: Option<Mapping>,
    freed: RwLock<bool>,
}

impl Allocation {
    pub(super) fn mapped(kind: Kind, device: usize, mapping: Mapping) -> Self {
        let data = mapping.data.clone();
        Self {
            kind,
            device,
            data,
            shadow: Mutex::default(),
            // The host writes the other kinds as it likes.
            written: if kind == Kind::Device { Written::nothing() } else { Written::everything() },
            mapping: Some(mapping),
            freed: false.into(),
        }
    }

    pub(super) fn variable(device: usize, data: Range<usize>, writable: bool) -> Self {
        let kind = Kind::Variable { writable };
        Self {
            kind,
            device,
            data,
            shadow: Mutex::default(),
            written: Written::everything(),
            mapping: None,
            freed: false.into(),
        }
    }

    /// The addresses that count as this allocation's, with its margins and guards.
    pub(super) fn extent(&self) -> &Range<usize> {
        self.mapping.as_ref().map_or(&self.data, |mapping| &mapping.whole)
    }

    pub fn is_freed(&self) -> bool {
        *self.freed.read_recursive()
    }

    /// Keeps the memory usable while the result lives, unless it is freed already.
    pub fn hold(&self) -> Option<impl Sized + '_> {
        Some(self.freed.read_recursive()).filter(|freed| !**freed)
    }

    /// Returns false if it was freed before.
    pub(super) fn free(&self) -> bool {
        let was_freed = std::mem::replace(&mut *self.freed.write(), true);
        self.mapping.iter().for_each(Mapping::revoke);
        *self.shadow.lock() = Kept::NoneYet;
        !was_freed
    }

    /// An address just outside the data that has been written.
    pub fn damage(&self) -> Option<usize> {
        let _held = self.hold()?;
        // SAFETY: the mapping is revoked only once `freed` is set, which `_held` prevents.
        unsafe { self.mapping.as_ref()?.damage() }
    }

    /// Where `address` lies, in words.
    pub fn locate(&self, address: usize) -> String {
        let offset = address.wrapping_sub(self.data.start) as isize;
        let verdict = if self.is_freed() { "use after free" } else { "out of bounds" };
        format!("{verdict}, at offset {offset} of {self}")
    }
}

impl fmt::Display for Allocation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.kind {
            Kind::Device => "device memory",
            Kind::Managed => "managed memory",
            Kind::Pinned => "pinned memory",
            Kind::Variable { .. } => "a variable",
        };
        let (len, start, device) = (self.data.len(), self.data.start, self.device);
        write!(f, "{len} bytes of {kind} at {start:#x} (device {device})")
    }
}
