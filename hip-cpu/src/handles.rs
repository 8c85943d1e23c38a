use crate::fault::report;
use crate::status::{Result, Status};
use parking_lot::RwLock;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

/// What C sees as a pointer to an object. No value is used twice, so a stale one is always caught.
pub type Handle = usize;

/// Lower values are HIP's names for its built-in streams.
const FIRST: Handle = 0x1000;
static NEXT: AtomicUsize = AtomicUsize::new(FIRST);

pub fn new_handle() -> Handle {
    NEXT.fetch_add(8, Ordering::Relaxed)
}

/// The live objects of one kind.
pub struct Handles<T> {
    pub noun: &'static str,
    /// What a handle that names no live object gives.
    error: Status,
    objects: RwLock<BTreeMap<Handle, Arc<T>>>,
}

impl<T> Handles<T> {
    pub const fn new(noun: &'static str, error: Status) -> Self {
        let objects = RwLock::new(BTreeMap::new());
        Self { noun, error, objects }
    }

    pub fn insert(&self, object: impl Into<Arc<T>>) -> Handle {
        self.insert_with(|_| object.into())
    }

    /// For an object that holds its own handle.
    pub fn insert_with(&self, make: impl FnOnce(Handle) -> Arc<T>) -> Handle {
        let handle = new_handle();
        self.objects.write().insert(handle, make(handle));
        handle
    }

    pub fn get(&self, handle: Handle) -> Result<Arc<T>> {
        let object = self.objects.read().get(&handle).cloned();
        object.ok_or_else(|| self.refuse(handle, "use after free"))
    }

    pub fn remove(&self, handle: Handle) -> Result<Arc<T>> {
        let object = self.objects.write().remove(&handle);
        object.ok_or_else(|| self.refuse(handle, "double free"))
    }

    pub fn contains(&self, handle: Handle) -> bool {
        self.objects.read().contains_key(&handle)
    }

    pub fn len(&self) -> usize {
        self.objects.read().len()
    }

    fn refuse(&self, handle: Handle, misuse: &str) -> Status {
        if (FIRST..NEXT.load(Ordering::Relaxed)).contains(&handle) {
            report(format_args!("{misuse} of {} {handle:#x}", self.noun));
        }
        self.error
    }
}
